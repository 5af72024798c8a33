import { Refusal } from '@shared/refusal';
import type { MergeResult } from '../../core/results';
import { refuse } from '../../core/task';
import { fastForward } from '../../git/merge';
import { ownRef, resolveRef } from '../../git/refs';
import { fetchBranch } from '../../git/remote';
import { remoteFor } from '../../git/repository';
import { supervisionOf, type JobContext } from '../../state/services';
import { rangeInBase } from '../../workspace/base';
import { requireRepository } from '../../workspace/worktrees';

/** Once a pull request is merged, brings the local base up to the remote's, if that disturbs nothing. */
export async function updateBaseJob(context: JobContext<'update-base'>): Promise<MergeResult> {
  const { task, project, settings, turns, signal } = context;
  const repo = requireRepository(context);
  const { base } = settings;
  const work = task.delivery.pullRequest?.head ?? refuse('The task has no pull request.');
  const upstream = ownRef(task.id, 'upstream');
  if (!(await resolveRef(repo, upstream)))
    await fetchBranch(repo, (await remoteFor(repo, base)) ?? 'origin', base, upstream, supervisionOf(context));
  try {
    await turns.run(`merges ${project.id}`, () => fastForward(repo, base, upstream), signal);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const message = `The pull request is merged. Pull it, and this card follows: ${error.message}`;
    return { problem: { kind: 'base-behind', message } };
  }
  return { range: await rangeInBase(context, work) };
}

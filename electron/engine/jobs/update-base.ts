import { Refusal } from '@shared/refusal';
import type { MergeResult } from '../../core/results';
import { refuse } from '../../core/task';
import { ownRef, resolveRef } from '../../git/refs';
import type { JobContext } from '../../state/services';
import { rangeInBase } from '../../workspace/base';
import { advanceBase, fetchBase } from '../../workspace/update-base';
import { requireRepository } from '../../workspace/worktrees';

/** Once a pull request is merged, brings the local base up to the remote's, if that disturbs nothing. */
export async function updateBaseJob(context: JobContext<'update-base'>): Promise<MergeResult> {
  const { task } = context;
  const repo = requireRepository(context);
  const work = task.delivery.pullRequest?.head ?? refuse('The task has no pull request.');
  const upstream = ownRef(task.id, 'upstream');
  if (!(await resolveRef(repo, upstream))) await fetchBase(context, upstream);
  try {
    await advanceBase(context, upstream);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const message = `The pull request is merged. Pull it, and this card follows: ${error.message}`;
    return { problem: { kind: 'base-behind', message } };
  }
  return { range: await rangeInBase(context, work) };
}

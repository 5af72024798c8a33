import { refuse } from '../core/task';
import { fastForward } from '../git/fast-forward';
import { requireNoOverlap } from '../git/merge';
import { branchRef, isAncestor, ownRef } from '../git/refs';
import { fetchBranch } from '../git/remote';
import { remoteFor, remoteOfPullRequest } from '../git/repository';
import { supervisionOf, type TaskContext } from '../state/services';
import { requireRepository } from './worktrees';

/** Fetches the base from its remote into a ref of the task's. */
export async function fetchBase(context: TaskContext, into: string): Promise<void> {
  const repo = requireRepository(context);
  const { base } = context.settings;
  const url = context.task.delivery.pullRequest?.url;
  const remote = await (url ? remoteOfPullRequest(repo, base, url) : remoteFor(repo, base));
  if (!remote) refuse('The repository has no remote.');
  await fetchBranch(repo, remote, base, into, supervisionOf(context));
}

/** Moves the base forward to what was fetched, if that disturbs nothing. */
export function advanceBase(context: TaskContext, fetched: string): Promise<void> {
  const { project, settings, turns, signal } = context;
  const { base } = settings;
  const advance = async (): Promise<void> => {
    if (await isAncestor(project.path, fetched, branchRef(base))) return;
    if (!(await isAncestor(project.path, branchRef(base), fetched)))
      refuse(`${base} could not be updated, since it has commits that its remote lacks. Merge or rebase it yourself.`);
    await requireNoOverlap(project.path, base, fetched, supervisionOf(context));
    await fastForward(project.path, base, fetched);
  };
  return turns.run(`merges ${project.id}`, advance, signal);
}

export async function updateBase(context: TaskContext): Promise<void> {
  const fetched = ownRef(context.task.id, 'fetched-base');
  await fetchBase(context, fetched);
  await advanceBase(context, fetched);
}

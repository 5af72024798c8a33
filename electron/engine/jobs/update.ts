import { Refusal } from '@shared/refusal';
import type { Results } from '../../core/results';
import { isMerging } from '../../git/conflicts';
import { branchRef } from '../../git/refs';
import type { JobContext } from '../../state/services';
import { groundRef, requireBaseTip } from '../../workspace/base';
import { commitHandWork } from '../../workspace/final-commit';
import { MERGE_OF_STACK, mergeOthersWork } from '../../workspace/merge-in';
import { jobWorktree } from '../../workspace/setup';
import { updateBase } from '../../workspace/update-base';

/** Merges the base, or what the task is stacked on, into its branch, in the task's own worktree. Conflicts are left for an agent. */
export async function updateJob(context: JobContext<'update'>): Promise<Results['update']> {
  const worktree = await jobWorktree(context);
  const { base } = context.settings;
  await requireBaseTip(context);
  // What a pull request conflicts with is the remote's base.
  if (context.job.neededFor === 'pull-request') await updateBase(context);
  const ground = groundRef(context);
  // A merge that is under way is gone on with, conflicts and all.
  await commitHandWork(context, worktree).catch((error: unknown) => {
    if (!(error instanceof Refusal && isMerging(worktree))) throw error;
  });
  const message = ground === branchRef(base) ? `Merge ${base}` : MERGE_OF_STACK;
  return { conflicts: await mergeOthersWork(context, worktree, ground, message) };
}

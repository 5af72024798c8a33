import { Refusal } from '@shared/refusal';
import type { Results } from '../../core/results';
import { commitAll, isMerging } from '../../git/commit';
import { mergeInto } from '../../git/merge';
import { branchRef } from '../../git/refs';
import type { JobContext } from '../../state/services';
import { requireBaseTip } from '../../workspace/base';
import { forgetSetup, jobWorktree } from '../../workspace/setup';

/** Merges the base into the task's branch, in the task's own worktree. Conflicts are left for an agent. */
export async function updateJob(context: JobContext<'update'>): Promise<Results['update']> {
  const worktree = await jobWorktree(context);
  const { base } = context.settings;
  await requireBaseTip(context);
  const { error } = await commitAll(worktree, context.task.brief.title);
  if (error && !isMerging(worktree))
    throw new Refusal(`The worktree has changes that could not be committed.\n${error}`);
  const conflicts = await mergeInto(worktree, branchRef(base), `Merge ${base}`);
  // The base may have brought other dependencies.
  await forgetSetup(worktree);
  return { conflicts };
}

import { Refusal } from '@shared/refusal';
import type { Results } from '../../core/results';
import { commitAll } from '../../git/commit';
import { isMerging } from '../../git/conflicts';
import { mergeInto } from '../../git/merge';
import { branchRef } from '../../git/refs';
import type { JobContext } from '../../state/services';
import { requireBaseTip } from '../../workspace/base';
import { changingWhole, savedName } from '../../workspace/rescue';
import { jobWorktree } from '../../workspace/setup';
import { forgetSetup } from '../../workspace/setup-record';

/** Merges the base into the task's branch, in the task's own worktree. Conflicts are left for an agent. */
export async function updateJob(context: JobContext<'update'>): Promise<Results['update']> {
  const worktree = await jobWorktree(context);
  const { base } = context.settings;
  await requireBaseTip(context);
  const { error } = await commitAll(worktree, context.task.brief.title);
  if (error && !isMerging(worktree))
    throw new Refusal(`The worktree has changes that could not be committed.\n${error.message}`);
  // The base may bring other dependencies.
  await forgetSetup(worktree);
  const merge = (): Promise<string[]> => mergeInto(worktree, branchRef(base), `Merge ${base}`);
  return { conflicts: await changingWhole(context, worktree, savedName('before-merge'), merge) };
}

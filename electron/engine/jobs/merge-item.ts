import type { Item } from '@shared/model/item';
import { fenced, someOf } from '@shared/text';
import { firstFailed } from '../../core/outcomes';
import { statusOnceMerged } from '../../core/phases/items';
import type { Results } from '../../core/results';
import { requireItem, withItem } from '../../core/task';
import { commitAll } from '../../git/commit';
import { previewMerge } from '../../git/conflicts';
import { mergeInto } from '../../git/merge';
import { commitAndTree } from '../../git/refs';
import type { Worktree } from '../../git/worktree';
import { itemChecks, runInWorktree } from '../../proofs/item-checks';
import type { JobContext } from '../../state/services';
import { commitHandWork } from '../../workspace/final-commit';
import { removeItemWorktree } from '../../workspace/remove';
import { changingWhole, noteLatest, savedName } from '../../workspace/rescue';
import { readyWorktree } from '../../workspace/setup';
import { recordProgress } from '../../workspace/source-copy';
import { takeUp } from '../../workspace/take-up';
import { findItemWorktree } from '../../workspace/worktrees';

/** Brings a parallel item's work onto the task's branch. Returns why it does not fit, if it does not. */
async function combine(context: JobContext, worktree: Worktree, item: Item): Promise<string | null> {
  const own = await findItemWorktree(context, item.id);
  if (!own) return 'Its worktree and its branch were gone.';
  await takeUp(context, own);
  const { commit: work, error } = await commitAll(own, item.title);
  if (error) return `Its changes could not be committed:\n\n${fenced(error.message)}`;
  const { conflicts } = await previewMerge(worktree.path, await commitHandWork(context, worktree), work);
  if (conflicts.length > 0) return `It conflicted with another item in: ${someOf(conflicts)}.`;

  // The two are tried together in the item's worktree, so that the task's branch never holds work that may yet fail.
  const message = `Merge item ${item.id}: ${item.title}`;
  const merge = async (into: Worktree, from: Worktree): Promise<unknown> => {
    const { commit } = await commitAndTree(from.path);
    return changingWhole(context, into, savedName('before-merge'), () => mergeInto(into, commit, message));
  };
  await merge(own, worktree);
  const failed = firstFailed(await runInWorktree(context, own, itemChecks(context, item)));
  if (failed) return `Together with the other items it failed \`${failed.command}\`:\n\n${fenced(failed.output)}`;
  await merge(worktree, own);
  return null;
}

/** Makes an item's work part of the task's branch, and records it there as done. */
export async function mergeItemJob(context: JobContext<'merge-item'>): Promise<Results['merge-item']> {
  const worktree = await readyWorktree(context);
  const { task, job } = context;
  const item = requireItem(task, job.itemId);
  const why = item.isolated ? await combine(context, worktree, item) : null;
  if (why) {
    await removeItemWorktree(context, item.id);
    const whySetAside = `A first attempt at this item, made beside others, was set aside. ${why}\n\nDo it again on the code as it is now.`;
    return { whySetAside };
  }
  const { commit } = await commitAndTree(worktree.path);
  const done = withItem(task, item.id, { status: statusOnceMerged(item) });
  await recordProgress(done, worktree, `Complete item ${item.id}`);
  await noteLatest(context, worktree);
  await removeItemWorktree(context, item.id);
  return { commit };
}

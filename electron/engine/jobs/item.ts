import type { Item } from '@shared/item';
import { Refusal } from '@shared/refusal';
import { fenced, someOf } from '@shared/text';
import { commitAll } from '../../git/commit';
import { undoRange } from '../../git/diff';
import { mergeInto, previewMerge } from '../../git/merge';
import { commitAndTree, ownRef } from '../../git/refs';
import { resetTo, snapshot } from '../../git/snapshot';
import type { Worktree } from '../../git/worktree';
import { newId } from '../../support/ids';
import { landedStatus } from '../../core/stages/items';
import { itemOf, withItem } from '../../core/state';
import type { JobResult } from '../../core/types';
import { runChecks } from '../../proofs/checks';
import { recordProgress } from '../../workspace/control-files';
import { notesFolder, readNotes, writeNote } from '../../agents/item-notes';
import type { JobContext } from '../../state/services';
import { readyWorktree } from '../../workspace/setup';
import { ensureLane, releaseLane } from '../../workspace/worktrees';
import { itemChecks } from './check';

function requireItem({ task, job }: JobContext): Item {
  const item = itemOf(task, job.itemId);
  if (!item) throw new Refusal(`The task has no item "${job.itemId}".`);
  return item;
}

/** Brings a parallel item's work onto the task's branch. Returns why it does not fit, if it does not. */
async function mergeLane(context: JobContext, worktree: Worktree, item: Item): Promise<string | null> {
  const lane = await ensureLane(context, item.id);
  const { commit: work, error } = await commitAll(lane, item.title, context.signal);
  if (error) return `Its changes could not be committed:\n\n${fenced(error)}`;
  const { conflicts } = await previewMerge(worktree.path, 'HEAD', work);
  if (conflicts.length > 0) return `It conflicted with another item in: ${someOf(conflicts)}.`;

  // The two are tried together in the item's worktree, so that the task's branch never holds work that may yet fail.
  await mergeInto(lane, (await commitAndTree(worktree.path)).commit, `Merge item ${item.id}: ${item.title}`);
  const failed = (await runChecks(context, lane, itemChecks(context, item))).find(({ passed }) => !passed);
  if (failed) return `Together with the other items it failed \`${failed.command}\`:\n\n${fenced(failed.output)}`;
  await mergeInto(worktree, (await commitAndTree(lane.path)).commit, `Merge item ${item.id}: ${item.title}`);
  return null;
}

/** Makes an item's work part of the task's branch, and records it there as done. */
export async function landJob(context: JobContext): Promise<JobResult> {
  const worktree = await readyWorktree(context);
  const item = requireItem(context);
  const misfit = item.isolated ? await mergeLane(context, worktree, item) : null;
  if (misfit) {
    await releaseLane(context, item.id);
    return {
      kind: 'rejected',
      reason: `A first attempt at this item, made beside others, was set aside. ${misfit}\n\nDo it again on the code as it is now.`,
    };
  }
  const { commit } = await commitAndTree(worktree.path);
  const { items } = withItem(context.task, item.id, { status: landedStatus(item) });
  await recordProgress(context.task, items, worktree, `Complete item ${item.id}`);
  await releaseLane(context, item.id);
  return { kind: 'item-landed', commit };
}

/**
 * Takes an item's commits off the branch: by going back if they are the latest, or else by undoing them.
 * Returns false if later items have built on some, which then have to stay.
 */
async function takeBack(worktree: Worktree, { commits }: Item): Promise<boolean> {
  let { commit: tip } = await commitAndTree(worktree.path);
  const earlier = [...commits];
  while (earlier.at(-1)?.[1] === tip) tip = earlier.pop()?.[0] ?? tip;
  await resetTo(worktree, tip);
  const undone: boolean[] = [];
  for (const [from, to] of earlier.reverse()) undone.push(await undoRange(worktree.path, from, to));
  return undone.every(Boolean);
}

/** Sets an item's unfinished changes aside under a ref, and says why in its notes. */
export async function setAsideJob(context: JobContext): Promise<JobResult> {
  const worktree = await readyWorktree(context);
  const { task } = context;
  const item = requireItem(context);
  const folder = notesFolder(task, item);
  const notes = folder ? await readNotes([worktree.path], folder) : null;
  let remark = '';
  if (item.isolated) {
    await releaseLane(context, item.id);
  } else {
    await snapshot(worktree, ownRef(task.id, `set-aside/${newId()}`));
    if (!(await takeBack(worktree, item))) remark = ' Some are still on the branch, because later items build on them.';
  }
  if (folder) {
    const reason = `Blocked after ${item.attempts} review cycles. Its changes are kept under ${ownRef(task.id, '')}.${remark}\n\n${item.feedback}`;
    await writeNote(
      worktree.path,
      folder,
      'progress.txt',
      [notes?.get('progress.txt')?.trim(), reason].filter(Boolean).join('\n\n'),
    );
    await commitAll(worktree, `Set item ${item.id} aside`, context.signal);
    await recordProgress(task, withItem(task, item.id, { status: 'blocked' }).items, worktree, `Block item ${item.id}`);
  }
  return { kind: 'done' };
}

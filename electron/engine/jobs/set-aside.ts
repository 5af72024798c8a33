import type { Item } from '@shared/model/item';
import { notesFolder, readNotes, writeNote } from '../../agents/item-notes';
import { requireItem, withItem } from '../../core/task';
import { commitAll } from '../../git/commit';
import { undoRange } from '../../git/diff';
import { commitAndTree, ownRef } from '../../git/refs';
import { resetTo } from '../../git/snapshot';
import type { Worktree } from '../../git/worktree';
import type { JobContext } from '../../state/services';
import { recordProgress } from '../../workspace/control-files';
import { removeItemWorktree } from '../../workspace/remove';
import { changingWhole, noteLatest, savedName } from '../../workspace/rescue';
import { readyWorktree } from '../../workspace/setup';

/**
 * Takes an item's commits off the branch: by going back if they are the latest, or else by undoing them.
 * Returns false if later items have built on some, which then have to stay.
 */
async function removeCommits(worktree: Worktree, { commits }: Item): Promise<boolean> {
  let { commit: tip } = await commitAndTree(worktree.path);
  const buried: Item['commits'] = [];
  for (const [from, to] of commits.toReversed()) {
    if (to === tip && buried.length === 0) tip = from;
    else buried.push([from, to]);
  }
  await resetTo(worktree, tip);
  const undone: boolean[] = [];
  for (const [from, to] of buried) undone.push(await undoRange(worktree, from, to));
  return undone.every(Boolean);
}

/** Sets an item's unfinished changes aside under a ref, and says why in its notes. */
export async function setAsideJob(context: JobContext<'set-aside'>): Promise<null> {
  const worktree = await readyWorktree(context);
  const { task, job } = context;
  const item = requireItem(task, job.itemId);
  const folder = notesFolder(task, item);
  const earlierNote = folder && (await readNotes([worktree.path], folder)).get('progress.txt')?.trim();
  let isAllGone = true;
  if (item.isolated) {
    await removeItemWorktree(context, item.id);
  } else {
    isAllGone = await changingWhole(context, worktree, savedName('set-aside'), () => removeCommits(worktree, item));
  }
  if (!folder) return null;

  const remark = isAllGone ? '' : ' Some are still on the branch, because later items build on them.';
  const reason = `Blocked after ${item.attempts} review cycles. Its changes are kept under ${ownRef(task.id, '')}.${remark}`;
  await writeNote(
    worktree.path,
    folder,
    'progress.txt',
    [earlierNote, reason, item.feedback].filter(Boolean).join('\n\n'),
  );
  await commitAll(worktree, `Set item ${item.id} aside`);
  await recordProgress(withItem(task, item.id, { status: 'blocked' }), worktree, `Block item ${item.id}`);
  await noteLatest(context, worktree);
  return null;
}

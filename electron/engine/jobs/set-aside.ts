import { isSkipped } from '@shared/item';
import type { Item } from '@shared/model/item';
import { isIteration } from '@shared/steps';
import { notesFolder, readNotes, writeNote } from '../../agents/item-notes';
import type { Results } from '../../core/results';
import { requireItem, withItem } from '../../core/task';
import { commitAll } from '../../git/commit';
import { undoRange } from '../../git/diff';
import { commitAndTree, isAncestor, ownRef, resolveRef } from '../../git/refs';
import { resetTo } from '../../git/snapshot';
import type { Worktree } from '../../git/worktree';
import type { JobContext } from '../../state/services';
import { removeItemWorktree } from '../../workspace/remove';
import { changingWhole, noteLatest, savedName } from '../../workspace/rescue';
import { readyWorktree } from '../../workspace/setup';
import { recordProgress } from '../../workspace/source-copy';

/**
 * Takes an item's commits off the branch: by going back if they are the latest, or else by undoing them.
 * Returns false if later items have built on some, which then have to stay.
 */
async function removeCommits(worktree: Worktree, ranges: Item['commits']): Promise<boolean> {
  let { commit: tip } = await commitAndTree(worktree.path);
  const buried: Item['commits'] = [];
  for (const [from, to] of ranges.toReversed()) {
    if (to === tip && buried.length === 0) tip = from;
    else buried.push([from, to]);
  }
  await resetTo(worktree, tip);
  const undone: boolean[] = [];
  for (const [from, to] of buried) undone.push(await undoRange(worktree, from, to));
  return undone.every(Boolean);
}

/** The item's commits, also those of a last run that was ended before it could report them. */
async function commitsOf(
  { runs, task }: JobContext,
  { path }: Worktree,
  { id, commits }: Item,
): Promise<Item['commits']> {
  const last = (await runs.ofTasks([task.id])).findLast((run) => run.itemId === id && isIteration(run.step));
  const [from, to] = [last?.startCommit, last?.checkpoint && (await resolveRef(path, `${last.checkpoint}^`))];
  const isUnreported = from && to && from !== to && !commits.some((range) => range[0] === from);
  return isUnreported && (await isAncestor(path, to, 'HEAD')) ? [...commits, [from, to]] : commits;
}

/** Sets an item's unfinished changes aside under a ref, and says why in its notes. */
export async function setAsideJob(context: JobContext<'set-aside'>): Promise<Results['set-aside']> {
  const worktree = await readyWorktree(context);
  const { task, job } = context;
  const item = requireItem(task, job.itemId);
  const folder = notesFolder(task, item);
  const earlierNote = folder && (await readNotes([worktree.path], folder)).get('progress.txt')?.trim();
  let isAllGone = true;
  if (item.isolated) {
    await removeItemWorktree(context, item.id);
  } else {
    const commits = await commitsOf(context, worktree, item);
    isAllGone = await changingWhole(context, worktree, savedName('set-aside'), () => removeCommits(worktree, commits));
  }
  if (!folder || isSkipped(item)) return isAllGone ? null : { isPartlyLeft: true };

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

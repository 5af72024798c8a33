import type { Item } from '@shared/item';
import { Refusal } from '@shared/refusal';
import { fenced, someOf } from '@shared/text';
import { commitAll } from '../../git/commit';
import { mergeInto, previewMerge } from '../../git/merge';
import { commitAndTree, ownRef } from '../../git/refs';
import { git, runGit } from '../../git/run';
import { resetTo, snapshot } from '../../git/snapshot';
import type { Worktree } from '../../git/worktree';
import { newId } from '../../support/ids';
import { landedStatus } from '../../workflows/stages/items';
import { itemOf, withItem } from '../../workflows/state';
import type { JobResult } from '../../workflows/types';
import { runChecks } from '../checks';
import { recordProgress } from '../control-files';
import { notesFolder, readNotes, writeNote } from '../item-notes';
import type { JobContext } from '../services';
import { readyWorktree } from '../setup';
import { ensureLane, releaseLane } from '../workspace';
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

  const before = await commitAndTree(worktree.path);
  await mergeInto(worktree, work, `Merge item ${item.id}: ${item.title}`);
  const failed = (await runChecks(context, worktree, itemChecks(context, item))).find(({ passed }) => !passed);
  if (!failed) return null;
  await snapshot(worktree, ownRef(context.task.id, `set-aside/${newId()}`));
  await resetTo(worktree, before.commit);
  return `Together with the other items it failed \`${failed.command}\`:\n\n${fenced(failed.output)}`;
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
  const { items } = withItem(context.task, item.id, { status: landedStatus(item) });
  await recordProgress(context.task, items, worktree, `Complete item ${item.id}`);
  await releaseLane(context, item.id);
  return { kind: 'done' };
}

/** Takes an item's commits off the branch: by going back if they are the latest, or else by undoing them. */
async function takeBack(worktree: Worktree, { commits }: Item): Promise<void> {
  let { commit: tip } = await commitAndTree(worktree.path);
  const earlier = [...commits];
  while (earlier.at(-1)?.[1] === tip) tip = earlier.pop()?.[0] ?? tip;
  await resetTo(worktree, tip);
  for (const [from, to] of earlier.reverse()) {
    const patch = `${await git(worktree.path, ['diff-tree', '--patch', '--binary', to, from])}\n`;
    // It applies whole or not at all. What later items have built on has to stay.
    await runGit(worktree.path, ['apply', '--index'], { input: patch, expect: 'any' });
  }
}

/** Sets an item's unfinished changes aside under a ref, and says why in its notes. */
export async function setAsideJob(context: JobContext): Promise<JobResult> {
  const worktree = await readyWorktree(context);
  const { task } = context;
  const item = requireItem(context);
  const folder = notesFolder(task, item);
  const notes = folder ? await readNotes([worktree.path], folder) : null;
  if (item.isolated) {
    await releaseLane(context, item.id);
  } else {
    await snapshot(worktree, ownRef(task.id, `set-aside/${newId()}`));
    await takeBack(worktree, item);
  }
  if (folder) {
    const reason = `Blocked after ${item.attempts} review cycles. Its changes are kept under ${ownRef(task.id, '')}.\n\n${item.feedback}`;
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

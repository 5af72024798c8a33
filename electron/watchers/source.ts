// Follows an imported PRD or task list, and at a signoff also what a person edits in the worktree.
import { join } from 'node:path';
import { isDocument, isSettled } from '@shared/item';
import type { Source } from '@shared/model/flow';
import type { Task } from '@shared/model/task';
import { ifRefused, messageOf, Refusal } from '@shared/refusal';
import { approachFile } from '../agents/item-notes';
import { noticeOf } from '../core/notices';
import { hasJobs } from '../core/status';
import { isMerged, ownItems, sourceOf } from '../core/task';
import { isSameList, readDocument } from '../formats/document';
import type { Worktree } from '../git/worktree';
import { keepTold } from '../state/notices';
import { taskContext, type Services, type TaskContext } from '../state/services';
import { readText } from '../support/files';
import { lastKnownCopy, noteEdit } from '../workspace/source-copy';
import { lastSeenText, readUserFile } from '../workspace/source-file';
import { existingWorktree } from '../workspace/worktrees';

/** `source` is as it will be, with the new text. */
async function report({ tasks, task }: TaskContext, oldText: string, source: Source): Promise<void> {
  const before = readDocument(oldText, source.path, source.tag);
  const after = readDocument(source.text, source.path, source.tag);
  if (!after.isRunnable || (after.kind === 'prd') !== (before.kind === 'prd') || !isSameList(before, after))
    throw new Refusal('It holds another list now, which can be imported as a card of its own.');
  await tasks.dispatch(task.id, {
    type: 'source-read',
    source: { ...source, format: after.format },
    before: before.items,
    after: after.items,
    spec: { before: before.description, after: after.description },
  });
}

async function reportUserFile(context: TaskContext, source: Source): Promise<void> {
  const { beforeEdit, ...unedited } = source;
  const [known, text] = [lastSeenText(source), await readUserFile(context, source)];
  // Earlier releases did not record where a file came from, so theirs may well be elsewhere.
  if (text === null && (source.branch || source.outside)) throw new Refusal('It has been moved or deleted.');
  if (text !== null && text !== known) await report(context, known, { ...unedited, text });
}

/** Only at a signoff, since the app has then just written the copy, and no agent has run since. */
function worktreeAtSignoff(context: TaskContext): Worktree | null {
  const { task } = context;
  return task.stop?.cause.reason === 'signoff' && task.phase.name === 'build' && !hasJobs(task)
    ? existingWorktree(context)
    : null;
}

async function reportCopy(context: TaskContext, source: Source): Promise<void> {
  const worktree = worktreeAtSignoff(context);
  const known = worktree && lastKnownCopy(worktree);
  const text = known && (await readText(join(worktree.path, source.path)));
  if (!text || text === known) return;
  await report(context, known, { ...source, text, beforeEdit: lastSeenText(source) });
  await noteEdit(worktree, known, text);
}

async function reportApproaches(context: TaskContext): Promise<void> {
  const { task, tasks } = context;
  const worktree = worktreeAtSignoff(context);
  if (!worktree) return;
  const approaches = new Map<string, string>();
  for (const item of ownItems(task).filter((each) => each.approach !== null && !isSettled(each) && !isDocument(each))) {
    const file = approachFile(task, item);
    const text = file && (await readText(join(worktree.path, file)).catch(ifRefused(null)))?.trim();
    if (text && text !== item.approach?.trim()) approaches.set(item.id, text);
  }
  if (approaches.size > 0) await tasks.dispatch(task.id, { type: 'approaches-read', approaches });
}

export const inFilesTurn = <T>({ turns }: Services, { id }: Task, work: () => Promise<T>): Promise<T> =>
  turns.run(`files of ${id}`, work);

const isFollowed = (task: Task): boolean => sourceOf(task) !== null && !isMerged(task) && task.deletedAt === null;

/** Tells the task of any change, and resolves with the task as it then is. A version that cannot be read is only said. */
export async function lookAtSource(services: Services, task: Task): Promise<Task> {
  const { tasks } = services;
  if (!isFollowed(task)) return task;
  const current = async (): Promise<TaskContext> => taskContext(services, await tasks.get(task.id));
  return inFilesTurn(services, task, async () => {
    let problem: string | null = null;
    for (const look of [reportCopy, reportUserFile, reportApproaches]) {
      const context = await current();
      const source = sourceOf(context.task);
      try {
        if (source) await look(context, source);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        problem = `The card no longer follows ${source?.path}, and keeps the items that it had. ${messageOf(error)}`;
      }
    }
    const context = await current();
    if (problem || noticeOf(context.task, 'source-unread')) await keepTold(context, 'source-unread', problem);
    return tasks.get(task.id);
  });
}

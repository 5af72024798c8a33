import { join } from 'node:path';
import { isDocument } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import { ifRefused } from '@shared/refusal';
import { slug } from '@shared/text';
import { sourceOf } from '../core/task';
import { workflowOf } from '../core/workflows/registry';
import { namesIn, put, readText } from '../support/files';

const NOTES_ROOT = '.ralph-tasks';
const APPROACH = 'approach.md';
const DESIGNS = 'ralph-context/designs';

/** Where the app itself reads and writes notes in a worktree. */
export const NOTE_FOLDERS = [NOTES_ROOT, DESIGNS];

/** The first of these that a worktree has goes into an item's prompt. */
export const INSTRUCTION_FILES = ['CLAUDE.md', 'AGENTS.md'];

const safeName = (name: string): string => name.replace(/[^\p{L}\p{N}_.-]+|^\.+/gu, '-');

/** The item's folder in the repository, for workflows that keep one. */
export function notesFolder(task: Task, item: Item): string | null {
  const source = sourceOf(task);
  return source && workflowOf(task).keepsNotes ? `${NOTES_ROOT}/${safeName(source.name)}/${safeName(item.id)}` : null;
}

export function approachFile(task: Task, item: Item): string | null {
  const folder = notesFolder(task, item);
  return folder && `${folder}/${APPROACH}`;
}

/** Where a document goes: a design has lasting value, and an investigation stays with its item. */
export const deliverablePath = (task: Task, item: Item): string =>
  item.kind === 'design'
    ? `${DESIGNS}/${[safeName(item.id), slug(item.title)].filter(Boolean).join('-')}.md`
    : `${notesFolder(task, item)}/findings.md`;

/** Whether a file is the app's own record-keeping, and so no real change. */
export const isBookkeeping = (task: Task, path: string): boolean =>
  path === sourceOf(task)?.path ||
  (path.startsWith(`${NOTES_ROOT}/`) && /\/(?:approach\.md|progress\.txt)$/.test(path));

/** An item's notes by file name. Later roots win, so the worktree can be given after the user's checkout. */
export async function readNotes(roots: string[], folder: string): Promise<Map<string, string>> {
  const notes = new Map<string, string>();
  for (const root of roots) {
    for (const name of (await namesIn(join(root, folder))).sort()) {
      // A picture, say, is no note.
      const text = await readText(join(root, folder, name)).catch(ifRefused(null));
      if (text?.trim()) notes.set(name, text);
    }
  }
  return notes;
}

export const writeNote = (worktree: string, folder: string, name: string, text: string): Promise<void> =>
  put(join(worktree, folder, name), `${text.trim()}\n`);

/** What an architect may write: the item's notes, and its document if it is one. */
export const approachPaths = (task: Task, item: Item): string[] =>
  [notesFolder(task, item), isDocument(item) ? deliverablePath(task, item) : null].filter((path) => path !== null);

/** Keeps an architect's words: as the item's approach, or as its document if the agent wrote no file. */
export async function saveApproach(task: Task, item: Item, worktree: string, text: string): Promise<void> {
  const folder = notesFolder(task, item);
  if (!folder || text === '') return;
  if (!isDocument(item)) return writeNote(worktree, folder, APPROACH, text);
  const path = join(worktree, deliverablePath(task, item));
  const present = await readText(path);
  if (present === null || present.trim() === item.approach?.trim()) await put(path, `${text}\n`);
}

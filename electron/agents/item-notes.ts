import { join } from 'node:path';
import type { Item } from '@shared/item';
import type { Task } from '@shared/task';
import { slug } from '@shared/text';
import { namesIn, put, readText } from '../support/files';
import { workflowOf } from '../core/workflows/registry';

const NOTES_ROOT = '.ralph-tasks';

const safeName = (name: string): string => name.replace(/[^\p{L}\p{N}_.-]+|^\.+/gu, '-');

/** The item's folder in the repository, for workflows that keep one. */
export const notesFolder = (task: Task, item: Item): string | null =>
  workflowOf(task).keepsNotes && task.source
    ? `${NOTES_ROOT}/${safeName(task.source.name)}/${safeName(item.id)}`
    : null;

/** Where a document goes: a design has lasting value, and an investigation stays with its item. */
export const deliverablePath = (task: Task, item: Item): string =>
  item.kind === 'design'
    ? `ralph-context/designs/${[safeName(item.id), slug(item.title)].filter(Boolean).join('-')}.md`
    : `${notesFolder(task, item)}/findings.md`;

/** Whether a file is the app's own record-keeping, and so no real change. */
export const isBookkeeping = (task: Task, path: string): boolean =>
  path === task.source?.path || (path.startsWith(`${NOTES_ROOT}/`) && /\/(?:approach\.md|progress\.txt)$/.test(path));

/** An item's notes by file name. Later roots win, so the worktree can be given after the user's checkout. */
export async function readNotes(roots: string[], folder: string): Promise<Map<string, string>> {
  const notes = new Map<string, string>();
  for (const root of roots) {
    for (const name of (await namesIn(join(root, folder))).sort()) {
      const text = await readText(join(root, folder, name)).catch(() => null);
      if (text?.trim()) notes.set(name, text);
    }
  }
  return notes;
}

export const writeNote = (worktree: string, folder: string, name: string, text: string): Promise<void> =>
  put(join(worktree, folder, name), `${text.trim()}\n`);

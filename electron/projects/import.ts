import { realpath } from 'node:fs/promises';
import { basename, dirname, extname, join, posix, relative, sep } from 'node:path';
import { LIMITS } from '@shared/limits';
import type { Project, Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { messageOf, Refusal } from '@shared/refusal';
import { clip, slug } from '@shared/text';
import type { ImportPreview } from '@shared/views';
import { newTask } from '../core/new-task';
import { update } from '../core/task';
import { applyRalphState, RALPH_STATE_FILE, specFoldersIn } from '../formats/ralph-state';
import { fieldsOf, git } from '../git/run';
import { isInside, namesIn, readText } from '../support/files';
import { newId } from '../support/ids';
import { inspectFile, type InspectedFile } from './inspect';

export interface Import extends ImportPreview, InspectedFile {
  iterationsSpent: number;
}

/** Reads a PRD or task list, together with the state file that smart-ralph keeps beside a list. */
export async function readImport(path: string): Promise<Import> {
  const read = { ...(await inspectFile(path)), path, warnings: [], iterationsSpent: 0 };
  const state = read.kind === 'tasks' ? await readText(join(dirname(path), RALPH_STATE_FILE)) : null;
  if (state === null) return read;
  try {
    return { ...read, ...applyRalphState(state, read.items) };
  } catch (error) {
    return { ...read, warnings: [`.ralph-state.json was left out. ${messageOf(error)}`] };
  }
}

/** The one card that runs an imported file. */
export async function toImportedTask(project: Project, file: Import, settings: Partial<Settings>): Promise<Task> {
  const name = basename(file.path);
  if (file.total === 0) throw new Refusal(`${name} has no items that Ralphboard recognises.`);
  if (file.kind === 'plan' && file.items.some(({ body }) => body === '')) {
    throw new Refusal(
      `${name} reads as a plan, not as a PRD or a task list. Use it as the spec of a new task instead.`,
    );
  }
  const real = await realpath(file.path);
  const stem = basename(name, extname(name));
  const fallbackTitle = /^tasks$/i.test(stem) ? basename(dirname(real)) : stem;
  const prdName = /^prd$/i.test(stem) ? slug(file.title ?? '') || stem : stem;
  const hasOwnTitle = file.title && !/^(?:tasks|implementation plan)$/i.test(file.title);
  const title = clip((hasOwnTitle && file.title) || fallbackTitle, LIMITS.titleChars);
  const path = isInside(project.path, real) ? relative(project.path, real).replaceAll(sep, '/') : name;
  const imported = { source: { path, name: prdName, format: file.format, text: file.text }, items: file.items };
  const task = newTask({
    id: newId(),
    projectId: project.id,
    createdAt: Date.now(),
    brief: { title, spec: file.description, settings: { ...file.settings, ...settings } },
    flow: file.kind === 'prd' ? { name: 'prd', ...imported, signedOff: null } : { name: 'tasks', ...imported },
  });
  return update(task, { spending: { iterations: file.iterationsSpent } });
}

/** PRDs and task lists in the repository, and in its spec folders even where git ignores those. */
export async function findImportable({ path, settings }: Project): Promise<string[]> {
  const patterns = ['**/tasks.md', '**/prd.json', '**/prds/*.json'].map((pattern) => `:(glob,icase)${pattern}`);
  const found = fieldsOf(
    await git(path, ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...patterns]),
  );
  const configured = specFoldersIn((await readText(join(path, '.claude', 'ralph-specum.local.md'))) ?? '');
  for (const folder of ['specs', '.specify/specs', '.kiro/specs', ...settings.specFolders, ...configured]) {
    for (const name of await namesIn(join(path, folder))) {
      if ((await namesIn(join(path, folder, name))).includes('tasks.md'))
        found.push(posix.join(folder, name, 'tasks.md'));
    }
  }
  return [...new Set(found)].sort();
}

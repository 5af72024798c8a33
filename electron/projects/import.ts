import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, extname, join, posix, relative, sep } from 'node:path';
import { LIMITS } from '@shared/limits';
import type { Source } from '@shared/model/flow';
import type { Project, Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { messageOf, Refusal } from '@shared/refusal';
import { clip, slug } from '@shared/text';
import { CONTROL_FOLDER } from '@shared/words';
import { withoutOptional } from '../core/item-changes';
import { newTask } from '../core/new-task';
import { update } from '../core/task';
import { applyRalphState, RALPH_STATE_FILE, specFoldersIn } from '../formats/ralph-state';
import { fileInCommit } from '../git/diff';
import { branchRef } from '../git/refs';
import { currentBranch } from '../git/repository';
import { fieldsOf, git } from '../git/run';
import { isInside, namesIn, readText } from '../support/files';
import { newId } from '../support/ids';
import { inspectFile, type InspectedFile } from './inspect';

export interface Import extends InspectedFile {
  path: string;
  iterationsSpent: number;
}

/** Reads a PRD or task list, together with the state file that smart-ralph keeps beside a list. */
export async function readImport(path: string, tag?: string): Promise<Import> {
  const read = { ...(await inspectFile(path, tag)), path, iterationsSpent: 0 };
  const state = read.kind === 'tasks' ? await readText(join(dirname(path), RALPH_STATE_FILE)) : null;
  if (state === null) return read;
  try {
    return { ...read, ...applyRalphState(state, read.items) };
  } catch (error) {
    return { ...read, warnings: [...read.warnings, `.ralph-state.json was left out. ${messageOf(error)}`] };
  }
}

export function objectionToImport({ path, total, isRunnable }: Import): string | null {
  if (total === 0) return `${basename(path)} has no items that Ralphboard recognises.`;
  if (isRunnable) return null;
  return `${basename(path)} reads as a plan, not as a PRD or a task list. Use it as the spec of a new task instead.`;
}

/** A file from elsewhere gets a place in the worktree that is not that of one of the repository's own. */
async function placeOf(
  { path: repo, settings }: Project,
  file: string,
): Promise<Pick<Source, 'path' | 'outside' | 'branch'>> {
  if (isInside(repo, file))
    return { path: relative(repo, file).replaceAll(sep, '/'), branch: (await currentBranch(repo)) || undefined };
  const name = basename(file);
  const isTaken = existsSync(join(repo, name)) || (await fileInCommit(repo, branchRef(settings.base), name)) !== null;
  return { path: isTaken ? `${CONTROL_FOLDER}/imported/${name}` : name, outside: file };
}

interface ImportChoices {
  settings: Partial<Settings>;
  skipsOptional?: boolean | undefined;
}

/** The one card that runs an imported file. */
export async function toImportedTask(
  project: Project,
  file: Import,
  { settings, skipsOptional }: ImportChoices,
): Promise<Task> {
  const objection = objectionToImport(file);
  if (objection) throw new Refusal(objection);
  const real = await realpath(file.path);
  const stem = basename(file.path, extname(file.path));
  const fallbackTitle = /^tasks$/i.test(stem) ? basename(dirname(real)) : stem;
  const name = /^(?:prd|tasks)$/i.test(stem) ? slug(file.title ?? '') || stem : stem;
  const hasOwnTitle = file.title && !/^(?:tasks|implementation plan)$/i.test(file.title);
  const title = clip((hasOwnTitle && file.title) || fallbackTitle, LIMITS.titleChars);
  const { format, text, tags } = file;
  const source = { ...(await placeOf(project, real)), name, format, text, tag: tags[0], skipsOptional };
  const items = file.items.map((item) => (skipsOptional ? withoutOptional(item) : item));
  const task = newTask({
    id: newId(),
    projectId: project.id,
    createdAt: Date.now(),
    brief: { title, spec: file.description, settings: { ...file.settings, ...settings } },
    flow: file.kind === 'prd' ? { name: 'prd', source, items, signedOff: null } : { name: 'tasks', source, items },
  });
  return update(task, { spending: { iterations: file.iterationsSpent } });
}

/** PRDs and task lists in the repository, and in its spec folders even where git ignores those. */
export async function findImportable({ path, settings }: Project): Promise<string[]> {
  const patterns = ['**/tasks.md', '**/prd.json', '**/prds/*.json', '**/tasks/tasks.json'].map(
    (pattern) => `:(glob,icase)${pattern}`,
  );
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

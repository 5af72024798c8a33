// The user's own PRD or task list: reading it, and bringing progress to it when the work lands.
import { realpath, rename, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Source } from '@shared/model/flow';
import type { Task } from '@shared/model/task';
import { sourceInRepository, sourceOf } from '../core/task';
import { fileInCommit } from '../git/diff';
import { branchRef } from '../git/refs';
import { currentBranch } from '../git/repository';
import { git, literal } from '../git/run';
import { NO_HOOKS } from '../git/shield';
import type { Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { put, readText } from '../support/files';
import { markedVersion } from './source-copy';

export const userFileOf = (repo: string, source: Source): string => source.outside ?? join(repo, source.path);

export const lastSeenText = ({ beforeEdit, text }: Source): string => beforeEdit ?? text;

/** The file as it is now. While the checkout is on another branch, that is the version of the branch that it came from. */
export async function readUserFile({ project, settings }: TaskContext, source: Source): Promise<string | null> {
  const text = await readText(userFileOf(project.path, source));
  const branch = source.branch ?? settings.base;
  if (source.outside || text === lastSeenText(source) || (await currentBranch(project.path)) === branch) return text;
  const committed = await fileInCommit(project.path, branchRef(branch), source.path);
  // Git's output is read as UTF-8, so a file in another encoding has to wait for the checkout.
  if (committed !== null && /[\0\uFFFD]/.test(committed)) return lastSeenText(source);
  return committed?.replace(/^\uFEFF/, '') ?? text;
}

/** The app settles a conflict in the imported file itself, since the branch only adds its progress there. */
export const realConflicts = (task: Task, conflicts: string[]): string[] =>
  conflicts.filter((path) => path !== sourceInRepository(task));

/** In a merge that is under way, settles a conflict in the file with the version that `base` has. Returns the others. */
export async function settleSource(
  task: Task,
  worktree: Worktree,
  base: string,
  conflicts: string[],
): Promise<string[]> {
  const file = sourceInRepository(task);
  if (!file || !conflicts.includes(file)) return conflicts;
  const isDeleted = (await fileInCommit(worktree.path, base, file)) === null;
  const command = isDeleted ? ['rm', '--quiet', '--force'] : ['checkout', '--quiet', base];
  await git(worktree.path, [...command, '--', literal(file)], { supervision: worktree.supervision, config: NO_HOOKS });
  return realConflicts(task, conflicts);
}

/** The base may have gained items that the branch has built from the user's checkout. */
export async function stageProgress(task: Task, { path: cwd, supervision }: Worktree): Promise<void> {
  const file = sourceInRepository(task);
  const marked = file && (await markedVersion(task, join(cwd, file)));
  if (!marked) return;
  await put(join(cwd, file), marked);
  await git(cwd, ['add', '--update', '--', literal(file)], { supervision });
}

/** No merge reaches a file that the base does not track, so that is written to directly. */
export async function markUntrackedFile({ task, project, settings }: TaskContext): Promise<void> {
  const source = sourceOf(task);
  if (!source) return;
  if (!source.outside && (await fileInCommit(project.path, branchRef(settings.base), source.path)) !== null) return;
  const marked = await markedVersion(task, userFileOf(project.path, source));
  if (!marked) return;
  const path = await realpath(userFileOf(project.path, source));
  await writeFile(`${path}.ralphboard`, marked, { mode: (await stat(path)).mode });
  await rename(`${path}.ralphboard`, path);
}

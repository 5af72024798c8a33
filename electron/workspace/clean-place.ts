import { existsSync } from 'node:fs';
import { deleteWorktreeFolder } from '../git/worktree';
import { SandboxFolder } from '../runners/sandbox/folder';
import type { TaskContext } from '../state/services';
import { removeTree } from '../support/files';

type ProjectContext = Pick<TaskContext, 'home' | 'project' | 'turns'>;

/** A project's checks may share ports, databases and caches, and do share the clean checkout, so they take turns. */
export const inChecksTurn = <T>(
  { turns, project }: ProjectContext,
  work: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> => turns.run(`checks ${project.id}`, work, signal);

/** The app has made all that is in it, so nothing needs saving. */
export async function discardCleanCheckout({ home, project }: ProjectContext): Promise<void> {
  const { path, gitDir } = home.cleanCheckout(project.id);
  await deleteWorktreeFolder(path);
  await removeTree(gitDir);
  await removeTree(new SandboxFolder(path).path);
}

/** Frees a project's clean checkout, once no check runs in it. */
export async function freeCleanCheckout(context: ProjectContext): Promise<void> {
  if (!existsSync(context.home.cleanCheckout(context.project.id).path)) return;
  await inChecksTurn(context, () => discardCleanCheckout(context));
}

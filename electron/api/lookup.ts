import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Refusal } from '@shared/refusal';
import type { Project } from '@shared/settings';
import type { Task } from '@shared/task';
import { toTaskJson, type TaskJson } from '@shared/task-json';
import { silenceOtherLoops } from '../workspace/control-files';
import type { Engine } from '../engine/engine';
import { taskContext, type TaskContext } from '../state/services';
import { requireTrust } from '../projects/trust';
import { existingWorktree } from '../workspace/worktrees';
import { readIfPresent } from '../support/files';
import type { Command } from '../core/decide';

/** The repository around a folder, and the main one if that is a linked worktree. Found without starting git. */
function repositoriesAround(path: string): string[] {
  let folder = existsSync(path) ? realpathSync(path) : resolve(path);
  if (!existsSync(folder)) return [folder];
  while (!existsSync(join(folder, '.git'))) {
    if (dirname(folder) === folder) return [];
    folder = dirname(folder);
  }
  const link = statSync(join(folder, '.git')).isFile() ? readIfPresent(join(folder, '.git')) : null;
  const main = /^gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\]/.exec(link ?? '')?.[1];
  return main ? [folder, resolve(folder, main)] : [folder];
}

export function maybeProject({ projects }: Engine, idOrPath: string): Project | undefined {
  const byId = projects.all.find(({ id }) => id === idOrPath);
  return byId ?? repositoriesAround(idOrPath).flatMap((repo) => projects.all.filter(({ path }) => path === repo))[0];
}

export function findProject(engine: Engine, idOrPath: string): Project {
  const project = maybeProject(engine, idOrPath);
  if (!project)
    throw new Refusal(
      `There is no project at ${idOrPath}. Add it with \`ralphboard project add\`, or name one with --project.`,
    );
  return project;
}

export async function findTask({ tasks }: Engine, prefix: string): Promise<Task> {
  const [id, another] = await tasks.store.idsStartingWith(prefix);
  if (another) throw new Refusal(`More than one task has an id that starts with "${prefix}".`);
  return tasks.get(id ?? prefix);
}

/** The task that holds the state: for a part of a split card, that is the card itself. */
export const rootOf = async ({ tasks }: Engine, task: Task): Promise<Task> =>
  task.mirror ? tasks.get(task.mirror.rootId) : task;

export const findRoot = async (engine: Engine, prefix: string): Promise<Task> =>
  rootOf(engine, await findTask(engine, prefix));

export const findContext = async (engine: Engine, prefix: string): Promise<TaskContext> =>
  taskContext(engine, await findRoot(engine, prefix));

export const describe = async ({ runs }: Engine, task: Task): Promise<TaskJson> =>
  toTaskJson(task, await runs.ofTasks([task.id]));

export function requireOnBoard(task: Task): void {
  if (task.deletedAt !== null) throw new Refusal('The task is in the trash. Restore it first.');
}

/** Gives a command, and answers once what it ended is dead and the scheduler has had its say. */
export async function command(
  engine: Engine,
  prefix: string,
  event: Command,
  { beginsWork = false } = {},
): Promise<TaskJson> {
  const context = await findContext(engine, prefix);
  const { id } = context.task;
  if (event.type !== 'restore') requireOnBoard(context.task);
  if (beginsWork) await requireTrust(context);
  await engine.tasks.dispatch(id, event);
  await engine.supervisor.settled(id);
  const task = await engine.tasks.get(id);
  // However a card got to Backlog, that was a cancel, which clears both kinds of loop state.
  const cancelled = task.column === 'backlog' ? existingWorktree(context) : null;
  if (cancelled) await silenceOtherLoops(cancelled);
  return describe(engine, task);
}

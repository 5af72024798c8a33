import type { Task } from '@shared/model/task';
import type { Storage } from '@shared/views';
import { columnOf, hasJobs } from '../core/status';
import type { Services, TaskContext } from '../state/services';
import { diskUsage, namesIn, removeTree } from '../support/files';
import { removeWorkspace } from './remove';

/** Of the tasks that have anything on disk, those that are finished with: done, or in the trash. */
export async function finishedWith({ home, tasks }: Services): Promise<Task[]> {
  const ids = new Set([...(await namesIn(home.worktrees)), ...(await namesIn(home.at('logs')))]);
  const found: Task[] = [];
  for (const id of ids) {
    const stored = await tasks.store.get(id);
    const task = stored && 'task' in stored ? stored.task : null;
    if (task && !hasJobs(task) && (columnOf(task) === 'done' || task.deletedAt !== null)) found.push(task);
    await new Promise(setImmediate);
  }
  return found;
}

export async function measureStorage(services: Services): Promise<Storage> {
  const { home } = services;
  let freeableBytes = 0;
  for (const { id } of await finishedWith(services)) {
    freeableBytes += (await diskUsage(home.at('worktrees', id))) + (await diskUsage(home.logFolder(id)));
  }
  return { worktreeBytes: await diskUsage(home.worktrees), logBytes: await diskUsage(home.at('logs')), freeableBytes };
}

/** Removes a task's logs and worktrees. Its branch, checkpoints and uncommitted files stay in git. */
export async function freeStorage(context: TaskContext): Promise<void> {
  if (await removeWorkspace(context)) await removeTree(context.home.logFolder(context.task.id));
}

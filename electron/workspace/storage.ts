import type { Task } from '@shared/model/task';
import type { Storage } from '@shared/views';
import type { Services, TaskContext } from '../state/services';
import { diskUsage, namesIn, removeTree } from '../support/files';
import { ifFinishedWith, measureSaved } from './free-saved';
import { removeWorkspace } from './remove';

/** Of the tasks that have anything on disk, those that are finished with: done, or in the trash. */
export async function finishedWith(services: Services): Promise<Task[]> {
  const { home } = services;
  const ids = new Set([...(await namesIn(home.worktrees)), ...(await namesIn(home.at('logs')))]);
  const found: Task[] = [];
  for (const id of ids) {
    const task = await ifFinishedWith(services, id);
    if (task) found.push(task);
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
  const [worktreeBytes, logBytes] = [await diskUsage(home.worktrees), await diskUsage(home.at('logs'))];
  return { worktreeBytes, logBytes, freeableBytes, ...(await measureSaved(services)) };
}

/** Removes a task's logs and worktrees. Its branch, checkpoints and uncommitted files stay in git. */
export async function freeStorage(context: TaskContext): Promise<void> {
  if (await removeWorkspace(context)) await removeTree(context.home.logFolder(context.task.id));
}

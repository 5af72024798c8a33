import type { Task } from '@shared/task';
import type { Storage } from '@shared/views';
import { diskUsage, namesIn, removeTree } from '../support/files';
import { releaseWorkspace } from './remove';
import type { Engine } from '../engine/engine';
import { taskContext, type Services } from '../state/services';

/** Of the tasks that have anything on disk, those that are finished with: done, or in the trash. */
async function finishedWith({ home, tasks }: Services): Promise<Task[]> {
  const ids = new Set([...(await namesIn(home.worktrees)), ...(await namesIn(home.at('logs')))]);
  const found: Task[] = [];
  for (const id of ids) {
    const task = await tasks.store.get(id);
    if (task && task.jobs.length === 0 && (task.column === 'done' || task.deletedAt !== null)) found.push(task);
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

/** Removes the logs and worktrees of finished tasks. Branches, checkpoints and uncommitted files stay in git. */
export async function freeStorage(engine: Engine): Promise<void> {
  for (const task of await finishedWith(engine)) {
    // A card that has just been marked done may have an agent that is still being ended.
    await engine.supervisor.settled(task.id);
    if (await releaseWorkspace(taskContext(engine, task))) await removeTree(engine.home.logFolder(task.id));
  }
}

import { findCycle } from '@shared/graph';
import type { Brief, Task } from '@shared/model/task';
import type { TaskJson } from '@shared/task-json';
import { refuse, update } from '../core/task';
import type { Engine } from '../engine/engine';
import { describe, findTask } from './lookup';

/** The ids of the tasks that a task is to wait for. Refuses any that is not on its board, and a circle. */
export async function resolveDependencies(engine: Engine, task: Task, prefixes: string[]): Promise<string[]> {
  const direct = await Promise.all(prefixes.map((prefix) => findTask(engine, prefix)));
  const stranger = direct.find(({ projectId, deletedAt }) => projectId !== task.projectId || deletedAt !== null);
  if (stranger) refuse(`"${stranger.brief.title}" is not on this project's board.`);
  const after = [...new Set(direct.map(({ id }) => id))];

  const graph = new Map<string, Brief>([[task.id, { ...task.brief, after }]]);
  for (const brief of graph.values()) {
    for (const id of brief.after) if (!graph.has(id)) graph.set(id, (await engine.tasks.get(id)).brief);
  }
  const cycle = findCycle([task.id], (id) => graph.get(id)?.after ?? []);
  if (cycle) refuse(`The dependencies would be circular: ${cycle.map((id) => graph.get(id)?.title).join(' → ')}.`);
  return after;
}

/** Puts a new task on the board, waiting for these others. */
export async function addTask(engine: Engine, task: Task, after: string[]): Promise<TaskJson> {
  await engine.tasks.add([update(task, { brief: { after: await resolveDependencies(engine, task, after) } })]);
  return describe(engine, task.id);
}

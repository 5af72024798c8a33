import type { Task } from '@shared/model/task';
import { footingOf, needsRestacking, type Footing } from '../core/dependencies';
import { stackedOn } from '../core/task';
import type { Tasks } from './tasks';

export const awaitedBy = (tasks: Tasks, { brief }: Task): Promise<Task[]> =>
  Promise.all(brief.after.map((id) => tasks.get(id)));

/** How the tasks that this one waits for stand now. */
export async function footingFor(tasks: Tasks, task: Task): Promise<Footing> {
  const context = tasks.contextFor(task);
  const others = await awaitedBy(tasks, task);
  const footing = footingOf(task, others, context);
  if (footing.kind !== 'ready') return footing;
  // One that is about to be brought up to date itself is not built on in the meantime.
  for (const other of others.filter((each) => each.phase.name === 'finished' && stackedOn(each).length > 0)) {
    const below = footingOf(other, await awaitedBy(tasks, other), context);
    if (below.kind === 'ready' && needsRestacking(other, below.on))
      return { kind: 'waiting', why: `"${other.brief.title}", which is not up to date yet` };
  }
  return footing;
}

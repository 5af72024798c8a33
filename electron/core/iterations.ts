import type { Task } from '@shared/model/task';
import { update } from './task';

/** The iteration whose work the branch had once `count` of them had run, and any rewinds after that were over. */
const heldAfter = ({ loop }: Task, count: number): number =>
  loop.rewinds?.findLast(({ after }) => after === count)?.to ?? count;

export const currentIteration = (task: Task): number => heldAfter(task, task.loop.iteration);

export const withRewindTo = (task: Task, to: number): Task =>
  update(task, {
    loop: {
      rewinds: [...(task.loop.rewinds ?? []), { after: task.loop.iteration, to: Math.min(to, task.loop.iteration) }],
    },
  });

/** Those whose work a rewind has taken off the branch. */
export function rewoundIterations(task: Task): number[] {
  if (!task.loop.rewinds) return [];
  const kept = new Set<number>();
  for (let at = currentIteration(task); at > 0; at = heldAfter(task, at - 1)) kept.add(at);
  return Array.from({ length: task.loop.iteration }, (_, index) => index + 1).filter((each) => !kept.has(each));
}

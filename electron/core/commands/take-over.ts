import type { Task } from '@shared/model/task';
import { takeOverJobOf, withJobChanged } from '../jobs';
import { beginOperation } from '../operations';
import { refuse, update } from '../task';
import type { Context } from '../types';

/** Ends whatever the task is doing, and gives its worktree to a person. */
export function takeOver(task: Task, context: Context): Task {
  if (takeOverJobOf(task)) return task;
  const taken = beginOperation(task, { step: 'take-over', wrapUp: false }, context);
  // What keeps the work from being merged or pushed still does so if it comes back as it was.
  const { problem } = task.delivery;
  return problem?.kind === 'error' || problem?.kind === 'interrupted'
    ? taken
    : update(taken, { delivery: { problem } });
}

export function handBack(task: Task): Task {
  const job = takeOverJobOf(task) ?? refuse('The task has not been taken over.');
  return withJobChanged(task, job.id, { wrapUp: true });
}

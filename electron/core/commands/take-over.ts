import type { Task } from '@shared/model/task';
import { takeOverJobOf, withJobChanged } from '../jobs';
import { beginOperation } from '../operations';
import { refuse } from '../task';
import type { Context } from '../types';

/** Ends whatever the task is doing, and gives its worktree to a person. */
export function takeOver(task: Task, context: Context): Task {
  if (takeOverJobOf(task)) return task;
  return beginOperation(task, { step: 'take-over', wrapUp: false }, context);
}

export function handBack(task: Task): Task {
  const job = takeOverJobOf(task) ?? refuse('The task has not been taken over.');
  return withJobChanged(task, job.id, { wrapUp: true });
}

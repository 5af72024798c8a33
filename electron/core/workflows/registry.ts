import type { Item } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import type { WorkflowStep } from '@shared/steps';
import type { Workflow } from '../types';

const FILES = import.meta.glob<Workflow>('./*.workflow.ts', { eager: true, import: 'default' });

/** Each name in `WORKFLOW_KINDS` has a file of that name here. */
export function workflowOf({ flow }: Task): Workflow {
  const found = FILES[`./${flow.name}.workflow.ts`];
  if (!found) throw new Error(`There is no ${flow.name}.workflow.ts.`);
  return found;
}

export const makerOf = (task: Task, item: Item): WorkflowStep => workflowOf(task).makerOf?.(item) ?? 'build';

import type { Stage, Task } from '@shared/task';
import { STANDARD_STAGES } from '../stages/standard';
import type { StageRule, Workflow } from '../types';

const FILES = import.meta.glob<Workflow>('./*.workflow.ts', { eager: true, import: 'default' });

/** Each name in `WORKFLOW_KINDS` has a file of that name here. */
export function workflowOf({ workflow }: Pick<Task, 'workflow'>): Workflow {
  const found = FILES[`./${workflow}.workflow.ts`];
  if (!found) throw new Error(`There is no ${workflow}.workflow.ts.`);
  return found;
}

export const ruleOf = (task: Task, stage: Stage): StageRule =>
  workflowOf(task).stages?.[stage] ?? STANDARD_STAGES[stage];

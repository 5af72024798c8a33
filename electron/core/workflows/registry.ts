import type { Task } from '@shared/model/task';
import type { WorkflowStep } from '@shared/steps';
import { STANDARD_PHASES } from '../phases/standard';
import type { Context, Ended, PhaseRule, ResultRule, Workflow } from '../types';

const FILES = import.meta.glob<Workflow>('./*.workflow.ts', { eager: true, import: 'default' });

/** Each name in `WORKFLOW_KINDS` has a file of that name here. */
export function workflowOf({ flow }: Task): Workflow {
  const found = FILES[`./${flow.name}.workflow.ts`];
  if (!found) throw new Error(`There is no ${flow.name}.workflow.ts.`);
  return found;
}

export const ruleOf = (task: Task): PhaseRule =>
  workflowOf(task).phases?.[task.phase.name] ?? STANDARD_PHASES[task.phase.name];

/** Hands a job's result to the phase that asked for it. A task's jobs are always those of its present phase. */
export function takeResult<S extends WorkflowStep>(before: Task, step: S, ended: Ended<S>, context: Context): Task {
  const rule: ResultRule<S> | undefined = ruleOf(before).ended[step];
  if (!rule) throw new Error(`The ${before.phase.name} phase of ${before.flow.name} has no rule for ${step}.`);
  const task = rule(before, ended, context);
  return workflowOf(task).resultTaken?.(before, task) ?? task;
}

import type { Task } from '@shared/model/task';
import type { WorkflowStep } from '@shared/steps';
import type { Context, Ended, PhaseRule, ResultRule } from '../types';
import { workflowOf } from '../workflows/registry';
import { STANDARD_PHASES } from './standard';

export const ruleOf = (task: Task): PhaseRule =>
  workflowOf(task).phases?.[task.phase.name] ?? STANDARD_PHASES[task.phase.name];

/** Hands a job's result to the phase that asked for it. A task's jobs are always those of its present phase. */
export function takeResult<S extends WorkflowStep>(before: Task, step: S, ended: Ended<S>, context: Context): Task {
  const rule: ResultRule<S> | undefined = ruleOf(before).ended[step];
  if (!rule) throw new Error(`The ${before.phase.name} phase of ${before.flow.name} has no rule for ${step}.`);
  const task = rule(before, ended, context);
  return workflowOf(task).resultTaken?.(before, task) ?? task;
}

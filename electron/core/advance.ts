import type { Phase } from '@shared/model/phase';
import type { Task } from '@shared/model/task';
import { isAgentStep, isIteration } from '@shared/steps';
import { isAgentJob, operationOf, withJob } from './jobs';
import { iterationLimit } from './limits';
import { ruleOf } from './phases/rules';
import { hasJobs } from './status';
import { update } from './task';
import { enter, halt, pausedByPerson, stopWith, toPlanning } from './transitions';
import type { Context, JobRequest } from './types';
import { workflowOf } from './workflows/registry';

/** Every step that a phase asks for passes here, so these are the only ways in which a loop goes on. */
function admit(task: Task, request: JobRequest, context: Context, shown: Phase): Task {
  const { step } = request;
  if (!isAgentStep(step)) return withJob(task, request);
  if (task.loop.mode === 'off') {
    if (hasJobs(task)) return task;
    return halt(task, 'loop-off', 'Moving the card turned the loop off. Resume turns it back on.', shown);
  }
  if (task.loop.isPausing) return pausedByPerson(task, shown);
  if (workflowOf(task).allows?.(task, step) === false)
    return halt(task, 'steps-done', `The steps that you asked for are done. Next is ${step}.`, shown);
  if (isIteration(step)) {
    const { used, cap } = iterationLimit(task, context);
    const promised = task.jobs.filter((job) => isAgentJob(job) && isIteration(job.step) && job.iteration === null);
    if (used + promised.length >= cap) return outOfIterations(task, shown);
  }
  return withJob(task.loop.mode === 'once' ? update(task, { loop: { mode: 'off' } }) : task, request);
}

/** Jobs that are under way may finish first. */
export const outOfIterations = (task: Task, shown = task.phase): Task =>
  hasJobs(task) ? task : stopWith(task, { reason: 'max-iterations', itemId: null }, shown);

/**
 * Asks the workflow what comes next, until the task has work or is at rest. If it stops before the next phase has
 * begun any work, the card stays in the column of `shown`.
 */
export function advance(before: Task, context: Context, shown = before.phase): Task {
  if (operationOf(before)) return before;
  // Agents that are at work when a sibling stops the task may finish.
  if (before.stop) return { ...before, jobs: before.jobs.filter(({ running }) => running) };
  if (before.phase.name === 'build' && !before.plan.approval)
    return advance(before.plan.latest ? enter(before, { name: 'gate' }) : toPlanning(before), context, shown);
  // Only items are worked on side by side.
  if (before.jobs.some(({ itemId }) => itemId === null)) return before;

  const { task, jobs = [] } = ruleOf(before).next(before, context);
  if (task.phase.name !== before.phase.name) return advance(task, context, shown);
  const admitted = jobs.reduce((sofar, request) => (sofar.stop ? sofar : admit(sofar, request, context, shown)), task);
  return admitted.stop ? advance(admitted, context, shown) : admitted;
}

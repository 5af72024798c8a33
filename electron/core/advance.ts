import { STOPS } from '@shared/stops';
import { settingsOf, type Errand, type Job, type Task } from '@shared/task';
import { count } from '@shared/text';
import { isAgentStep, isIteration, type Activity } from '@shared/words';
import { iterationLimit } from './limits';
import { ruleOf, workflowOf } from './workflows/registry';
import { counted, halt, pausedByPerson, place, toPlanning } from './state';
import type { Context, JobRequest } from './types';

export function withJob(task: Task, request: JobRequest & Partial<Job>): Task {
  const id = task.counters.jobs + 1;
  const job: Job = {
    stage: task.stage,
    iteration: null,
    notBefore: 0,
    ...request,
    id,
    itemId: request.itemId ?? null,
    isolated: request.isolated ?? false,
    running: false,
    spawnedColumn: null,
    requestedColumn: null,
    question: null,
    wrapUp: false,
  };
  return { ...counted(task, { jobs: id }), jobs: [...task.jobs, job] };
}

/** Every job of every workflow passes here, so these are the only ways in which a loop goes on. */
function admit(task: Task, request: JobRequest, context: Context): Task {
  if (!isAgentStep(request.step)) return withJob(task, request);
  if (task.loop === 'off') {
    if (task.jobs.length > 0) return task;
    return halt(task, 'loop-off', 'Moving the card turned the loop off. Resume turns it back on.');
  }
  if (task.pauseRequested) return pausedByPerson(task);
  if (workflowOf(task).allows?.(task, request.step) === false) {
    return halt(task, 'steps-done', `The steps that you asked for are done. Next is ${request.step}.`);
  }
  const limit = iterationLimit(task, context.settings);
  const promised = task.jobs.filter((job) => isIteration(job.step) && job.iteration === null).length;
  if (isIteration(request.step) && task.counters.spent + promised >= limit) {
    if (task.jobs.length > 0) return task;
    return halt(
      task,
      'max-iterations',
      `Not done after ${count(task.counters.spent, 'iteration')}. Resume grants as many again.`,
    );
  }
  return withJob({ ...task, loop: task.loop === 'once' ? 'off' : task.loop }, request);
}

/** A workflow's own merge or push must not go ahead once a person has asked for a pause. */
function onErrand(task: Task, { step }: Errand): Task {
  if (!task.pauseRequested) return withJob(task, { step });
  return {
    ...task,
    errand: null,
    problem: `You paused the task, so it was not ${step === 'merge' ? 'merged' : 'pushed'}.`,
  };
}

/** Asks the workflow what comes next, until the task has work or is at rest. */
export function advance(before: Task, given: Context): Task {
  // The command that led here may have changed the task's settings.
  const context = { ...given, settings: settingsOf(before, given.projectSettings) };
  if (before.errand)
    return before.jobs.length > 0 ? before : onErrand(before.stop ? before : place(before), before.errand);
  // Agents that are at work when a sibling stops the task may finish.
  if (before.stop) return { ...before, jobs: before.jobs.filter(({ running }) => running) };
  if (before.stage === 'build' && !before.consent) {
    return advance(before.plan ? { ...before, stage: 'gate' } : toPlanning(before), context);
  }

  const { task, jobs = [] } = ruleOf(before, before.stage).next(before, context);
  if (task.stage !== before.stage) return advance(task, context);
  const next = jobs.reduce((sofar, request) => (sofar.stop ? sofar : admit(sofar, request, context)), task);
  if (next.stop) return advance(next, context);
  return next.errand ? advance(next, context) : place(next);
}

function activityOf(task: Task, previous: Activity): Activity {
  if (task.jobs.length === 0) return task.stop && STOPS[task.stop.reason].rest !== 'failed' ? 'paused' : 'idle';
  if (task.jobs.some(({ running }) => running)) return 'running';
  if (task.hold) return task.hold.kind === 'slot' ? 'queued' : 'waiting';
  // Between two jobs a task is still running, unless the scheduler says that it has to wait.
  return previous === 'running' ? 'running' : 'queued';
}

/** Derives what follows from the rest, so that every decision ends in a row of the state table. */
export function settle(task: Task, previous: Task, now: number): Task {
  const atRest = task.jobs.length === 0;
  const hasFailed = atRest && task.stop !== null && STOPS[task.stop.reason].rest === 'failed';
  const activity = activityOf(task, previous.activity);
  const ralphStatus = hasFailed ? 'failed' : task.ralphStatus;
  const hasChanged = activity !== previous.activity || ralphStatus !== previous.ralphStatus;
  return {
    ...task,
    ...(atRest && { hold: null, pauseRequested: false, planDrafted: false, progress: null }),
    activity,
    ralphStatus,
    changedAt: hasChanged ? now : task.changedAt,
  };
}

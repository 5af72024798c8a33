import type { AgentJob, Job, JobOf } from '@shared/model/job';
import type { Task } from '@shared/model/task';
import { appStep, isAgentStep, isOperationStep, isTakeOver, STEPS, type OperationStep } from '@shared/steps';
import type { ProblemKind } from '@shared/stops';
import { refuse, update } from './task';
import type { JobRequest } from './types';

type Common = keyof JobOf<'check'>;

/** An operation's step, with whatever that kind of job needs to know. */
export type OperationRequest = { [S in OperationStep]: { step: S } & Omit<JobOf<S>, Common> }[OperationStep];

export const isAgentJob = (job: Job): job is AgentJob => isAgentStep(job.step);

/** Only a merge needs a person's consent, and says what that was to. */
export const isMergeJob = (job: Job): job is JobOf<'merge'> => 'consent' in job;

/** The merge, push, rewind or the like that is under way. It is then the task's only job. */
export const operationOf = ({ jobs }: Task): Job | undefined => jobs.find(({ step }) => isOperationStep(step));

export const takeOverJobOf = ({ jobs }: Task): Job | undefined => jobs.find(({ step }) => isTakeOver(step));

export function requireNoOperation(task: Task): void {
  if (takeOverJobOf(task)) refuse('You have taken the task over. Hand it back first.');
  const spec = appStep(operationOf(task)?.step);
  if (spec) refuse(`The task is busy (${spec.noun}). Try again when that has finished.`);
}

const FRESH = { itemId: null, isolated: false, running: false, notBefore: 0 };

const FRESH_AGENT = {
  iteration: null,
  spawnedColumn: null,
  requestedColumn: null,
  question: null,
  progress: null,
  hasDraftedPlan: false,
  wrapUp: false,
};

const nextId = (task: Task): number => task.queue.lastJobId + 1;

const adding = (task: Task, job: Job): Task =>
  update(task, { jobs: [...task.jobs, job], queue: { lastJobId: job.id } });

export function withJob(task: Task, { step, itemId = null, isolated = false }: JobRequest): Task {
  const common = { ...FRESH, id: nextId(task), itemId, isolated };
  return adding(task, isAgentStep(step) ? { ...common, ...FRESH_AGENT, step } : { ...common, step });
}

/** Asks for an agent's job again, under the same number. */
export function withJobRepeated(task: Task, job: AgentJob, notBefore: number): Task {
  const { step, itemId, isolated, iteration } = job;
  return adding(task, { ...FRESH, ...FRESH_AGENT, id: nextId(task), step, itemId, isolated, iteration, notBefore });
}

/** A workflow's own merge or push must not go ahead once a person has asked for a pause. */
export function withOperation(task: Task, request: OperationRequest): Task {
  if (!task.loop.isPausing) return adding(task, { ...FRESH, ...request, id: nextId(task) });
  return withProblem(
    task,
    'paused',
    `You paused the task, so it was not ${STEPS[request.step].participle ?? 'finished'}.`,
  );
}

export const withProblem = (task: Task, kind: ProblemKind, message: string): Task =>
  update(task, { delivery: { problem: { kind, message } } });

export const withJobChanged = (task: Task, id: number, change: Partial<AgentJob>): Task => ({
  ...task,
  jobs: task.jobs.map((job) => (job.id === id ? ({ ...job, ...change } as Job) : job)),
});

export const withoutJob = (task: Task, { id }: Job): Task => ({
  ...task,
  jobs: task.jobs.filter((job) => job.id !== id),
});

/** Gives up all jobs, whose processes the engine then ends. */
export const dropJobs = (task: Task): Task =>
  update(task, { jobs: [], queue: { hold: null }, loop: { isPausing: false } });

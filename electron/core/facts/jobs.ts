import type { AgentJob, Job } from '@shared/model/job';
import type { StopCause } from '@shared/model/phase';
import type { Usage } from '@shared/model/spending';
import type { Task, Workspace } from '@shared/model/task';
import {
  appStep,
  isIteration,
  isOperationStep,
  isTakeOver,
  isUpkeep,
  STEPS,
  type OperationStep,
  type Step,
} from '@shared/steps';
import { isLimitCause } from '@shared/task-view';
import { advance, outOfIterations } from '../advance';
import { resume } from '../commands/running';
import type { JobFact } from '../events';
import { isFollowing, runUntilOf } from '../goal';
import { dropJobs, isAgentJob, operationOf, withJobChanged, withoutJob, withProblem } from '../jobs';
import { isSpent, iterationLimit } from '../limits';
import { withoutNotices } from '../notices';
import { OPERATION_RULES } from '../operations';
import { takeResult } from '../phases/rules';
import type { AgentResult, Results } from '../results';
import { activityOf, columnOf, hasJobs } from '../status';
import { itemOf, update, withItem } from '../task';
import { halt, pausedByPerson, stopWith, withWorkingPlan } from '../transitions';
import type { Context, Ended, ResultRule } from '../types';
import { restackConflicted, withoutChainNotices } from './chain';
import { runEnded } from './run-ended';

/** A job that brings the app down must not do so all night. */
const MAX_CRASHES = 3;

/** Gives a job its number. One that is repeated after a usage limit or a back-off keeps the number that it had. */
function numbered(task: Task, job: AgentJob): Task {
  if (job.iteration !== null) return task;
  if (isIteration(job.step)) {
    const iteration = task.loop.iteration + 1;
    const counted = update(withoutNotices(task, 'taken-back'), {
      loop: { iteration },
      spending: { iterations: task.spending.iterations + 1 },
    });
    return withJobChanged(counted, job.id, { iteration });
  }
  const key = `${job.step}:${job.itemId ?? ''}`;
  const iteration = (task.loop.runCounts[key] ?? 0) + 1;
  const counted = update(task, { loop: { runCounts: { ...task.loop.runCounts, [key]: iteration } } });
  return withJobChanged(counted, job.id, { iteration });
}

/** Records, before an agent's process starts, its number, its column and the notes that it is given. */
function spawning(before: Task, job: AgentJob, context: Context): Task {
  // The limit may have been lowered while the job was queued.
  if (isIteration(job.step) && job.iteration === null && isSpent(iterationLimit(before, context)))
    return advance(outOfIterations(withoutJob(before, job)), context);

  const task = withJobChanged(numbered(before, job), job.id, { spawnedColumn: columnOf(before) });
  const isCarried = (jobId: number | null): boolean => task.jobs.some(({ id }) => id === jobId);
  // Notes are for whoever does the work, not for those who judge it.
  const takesNotes = STEPS[job.step].output !== 'verdict';
  const isFor = (itemId = job.itemId): boolean => job.itemId === null || itemId === job.itemId;
  const notes = task.inbox.notes.map((note) =>
    takesNotes && isFor(note.itemId) && !isCarried(note.carriedBy) ? { ...note, carriedBy: job.id } : note,
  );
  // From here on the builder's copy of the plan is the one that counts.
  const { working } = task.plan;
  const plan = working && isIteration(job.step) ? { working: { ...working, overwrite: false } } : {};
  return update(task, { inbox: { notes }, plan });
}

function launched(task: Task, job: Job, isFallback: boolean | undefined): Task {
  const running = withJobChanged(withoutChainNotices(task), job.id, {
    running: true,
    ...(isFallback && { isFallback }),
  });
  return update(running, { queue: { hold: null, startAt: undefined } });
}

function operationEnded<S extends OperationStep>(task: Task, step: S, ended: Ended<S>, context: Context): Task {
  const rules: { [Each in OperationStep]: ResultRule<Each> } = OPERATION_RULES;
  return rules[step](task, ended, context);
}

/** The supervisor pairs each job with the result of its own kind, which the casts here rely on. */
function jobEnded(before: Task, job: Job, result: Results[Step], context: Context): Task {
  const task = update(withoutJob(before, job), { loop: { crashes: undefined } });
  const { step } = job;
  if (isOperationStep(step))
    return advance(operationEnded(task, step, { job, result } as Ended<typeof step>, context), context);
  const next = isAgentJob(job)
    ? runEnded(task, job, result as AgentResult, context)
    : takeResult(task, step, { job, result } as Ended<typeof step>, context);
  return advance(next, context, before.phase);
}

function jobFailed(before: Task, job: Job, cause: StopCause, context: Context): Task {
  const task = withoutJob(before, job);
  const isProblem = isOperationStep(job.step) && !isLimitCause(cause);
  return advance(isProblem ? withProblem(task, 'error', cause.message) : stopWith(task, cause), context);
}

export function onJobFact(task: Task, fact: JobFact, context: Context): Task {
  const job = task.jobs.find(({ id }) => id === fact.jobId);
  if (!job) return task;
  switch (fact.type) {
    case 'launched':
      return launched(task, job, fact.isFallback);
    case 'stacked':
      return { ...task, stack: fact.stack };
    case 'restack-conflicted':
      return restackConflicted(task, fact.conflicts, context);
    case 'spawning':
      return isAgentJob(job) ? spawning(task, job, context) : task;
    case 'plan-drafted':
      return withJobChanged(task, job.id, { hasDraftedPlan: true });
    case 'plan-seen':
      return withWorkingPlan(task, fact.plan);
    case 'agent-moved':
      return withJobChanged(task, job.id, { requestedColumn: fact.column });
    case 'agent-asked':
      return withJobChanged(task, job.id, { question: fact.text });
    case 'agent-reported':
      return withJobChanged(task, job.id, { progress: fact.text });
    case 'job-ended':
      return jobEnded(task, job, fact.result, context);
    case 'job-failed':
      return jobFailed(task, job, fact.cause, context);
  }
}

/** Money is spent whether or not the run's result still counts. */
export function spent(before: Task, itemId: string | null, { tokens, costUsd, isEstimate }: Usage): Task {
  const item = itemOf(before, itemId);
  const task = item ? withItem(before, item.id, { costUsd: item.costUsd + (costUsd ?? 0) }) : before;
  const { used } = task.spending;
  const total = costUsd === null ? used.costUsd : (used.costUsd ?? 0) + costUsd;
  return update(task, {
    spending: { used: { ...used, tokens: used.tokens + tokens, costUsd: total, ...(isEstimate && { isEstimate }) } },
  });
}

export function worktreeMade(task: Task, made: Pick<Workspace, 'branch' | 'base' | 'worktree'>): Task {
  const { branch, base, worktree } = made;
  return {
    ...withoutNotices(task, 'saved'),
    workspace: { branch, base, head: null, conflicts: [], ...task.workspace, worktree },
  };
}

/** The app quit or died. A task that only waits for a time or for another task goes on waiting. */
export function interrupted(task: Task): Task {
  if (!hasJobs(task) || activityOf(task) === 'waiting') return task;
  const operation = operationOf(task);
  const goesOn = operation && (isUpkeep(operation.step) || appStep(operation.step)?.isUncancellable);
  if (goesOn) return withJobChanged(task, operation.id, { running: false });
  if (operation) {
    const next = isTakeOver(operation.step)
      ? ". Continue in terminal, in the card's menu, opens it again"
      : '; try again';
    const message = `Ralphboard stopped during the ${appStep(operation.step)?.noun}. Nothing was lost${next}.`;
    return withProblem(dropJobs(task), 'interrupted', message);
  }
  if (task.loop.isPausing) return pausedByPerson(dropJobs(task));
  const doing = task.jobs.some(({ running }) => running) ? 'running. The work is saved' : 'waiting for its turn';
  return halt(dropJobs(task), 'interrupted', `Ralphboard stopped while this was ${doing}.`);
}

/** A task that was meant to run with nobody there goes on from a crash. */
export function recovered(before: Task, context: Context): Task {
  const { crashes = 0 } = before.loop;
  const runsAlone = runUntilOf(before, context) !== 'plan' || isFollowing(before, context);
  if (hasJobs(before) || !runsAlone || crashes >= MAX_CRASHES) return before;
  const task = update(before, { loop: { crashes: crashes + 1 } });
  if (task.stop?.cause.reason === 'interrupted') return advance(resume(task, {}, context), context);
  if (task.delivery.problem?.kind !== 'interrupted') return before;
  const again = advance(update(task, { delivery: { problem: null } }), context);
  return hasJobs(again) ? again : before;
}

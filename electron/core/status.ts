import type { Hold } from '@shared/model/job';
import type { Phase, PhaseName } from '@shared/model/phase';
import type { Task } from '@shared/model/task';
import { STOPS, type StopReason } from '@shared/stops';
import type { Activity, Column, RalphStatus } from '@shared/words';
import { isAgentJob } from './jobs';
import { claimIn } from './task';

const PLACES: Record<PhaseName, [Column, RalphStatus]> = {
  idle: ['backlog', 'none'],
  analyse: ['research', 'none'],
  research: ['research', 'none'],
  plan: ['planning', 'planning'],
  gate: ['plan-review', 'awaitingapproval'],
  build: ['building', 'building'],
  check: ['building', 'building'],
  opinion: ['building', 'building'],
  review: ['review', 'building'],
  finished: ['review', 'completed'],
  done: ['done', 'completed'],
  merged: ['done', 'completed'],
};

/** The phase that the card shows. */
export const shownPhase = (task: Task): Phase => task.stop?.during ?? task.phase;

export function columnOf(task: Task): Column {
  const phase = shownPhase(task);
  return claimIn(phase) === 'person' ? 'review' : PLACES[phase.name][0];
}

const restOf = ({ stop }: Task): (typeof STOPS)[StopReason]['rest'] | null => stop && STOPS[stop.cause.reason].rest;

export function statusOf(task: Task): RalphStatus {
  if (task.jobs.length === 0 && restOf(task) === 'failed') return 'failed';
  const { name } = shownPhase(task);
  // Until an agent has finished reviewing the plan, there is nothing for a person to approve.
  const isBeingReviewed = name === 'gate' && (task.stop !== null || task.jobs.some(isAgentJob));
  return isBeingReviewed ? 'planning' : PLACES[name][1];
}

export function activityOf(task: Task): Activity {
  const { hold } = task.queue;
  if (task.jobs.length === 0) return task.stop && restOf(task) !== 'failed' ? 'paused' : 'idle';
  // Between two jobs a task is still running, unless the scheduler says that it has to wait.
  if (!hold || task.jobs.some(({ running }) => running)) return 'running';
  return hold.kind === 'slot' ? 'queued' : 'waiting';
}

export const hasJobs = (task: Task): boolean => task.jobs.length > 0;

/** Each finishes the sentence "The task …". */
const STATUS_WORDS: Record<RalphStatus, string> = {
  none: 'has not been started',
  planning: 'is being planned',
  awaitingapproval: 'has a plan that waits for approval',
  building: 'is being built',
  completed: 'is complete',
  failed: 'has failed',
};

const HOLD_WORDS: Partial<Record<Hold['kind'], string>> = {
  dependency: 'waits for another card',
  scheduled: 'waits for its time to start',
  'usage-limit': 'waits out a usage limit',
  slot: 'waits in the queue',
};

export function statusInWords(task: Task): string {
  const { hold } = task.queue;
  const isPaused = activityOf(task) === 'paused' && statusOf(task) !== 'completed';
  return (hold && HOLD_WORDS[hold.kind]) ?? (isPaused ? 'is paused' : STATUS_WORDS[statusOf(task)]);
}

/** Its latest plan waits for approval, or was to be replaced or reviewed by a run that has stopped. */
export function canApprove(task: Task): boolean {
  const isBeforeBuilding = task.phase.name === 'plan' || task.phase.name === 'gate';
  const hasStopped = task.stop !== null && !hasJobs(task) && isBeforeBuilding && task.plan.latest !== null;
  return hasStopped || statusOf(task) === 'awaitingapproval';
}

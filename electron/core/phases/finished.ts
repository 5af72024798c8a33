import type { Task } from '@shared/model/task';
import { doubtsOf, evidenceOf } from '../evidence';
import { isAskedFor, isFollowing, mergesItself, runUntilOf, wantsPullRequest } from '../goal';
import { withOperation, withProblem } from '../jobs';
import { settingsOf } from '../settings';
import { stackedOn, update } from '../task';
import type { Context, PhaseRule } from '../types';
import { checksProofOf, hasPassedChecks, isAsChecked, verificationOf } from '../verification';

const MAX_UPDATES = 5;
const PUSH = { step: 'pull-request', isAutomatic: true } as const;

/** Why finished work will not be merged unasked; null if it will. */
export function mergeObstacle(task: Task, context: Context): string | null {
  if (!mergesItself(task, context)) return 'Built. Auto-merge is off, so it waits in Review.';
  if (!hasPassedChecks(task, context)) return 'Built, but unverified, so a person has to merge it.';
  if (doubtsOf(task).length > 0) return 'Built, but with doubts, so a person has to merge it.';
  if (evidenceOf(task)?.warnings.length) return 'Built, but with warnings, so a person has to merge it.';
  if (task.delivery.pullRequest?.state === 'open') return 'Built, and its pull request is open.';
  if (stackedOn(task).length > 0) return 'Built, and next to be merged once the card below it is.';
  return task.delivery.problem?.message ?? null;
}

/** Has the base merged in, with an agent for any conflicts. Null if that has been tried often enough. */
export function updatedByApp(task: Task, neededFor: 'merge' | 'pull-request'): Task | null {
  const { updates = 0 } = task.loop;
  if (updates >= MAX_UPDATES) return null;
  const counted = update(task, { loop: { updates: updates + 1 }, delivery: { problem: null } });
  return withOperation(counted, { step: 'update', neededFor });
}

function merging(task: Task, context: Context): Task {
  const kind = task.delivery.problem?.kind;
  const isOvertaken = kind === 'conflict' || kind === 'fails-combined';
  const mayBuild = task.plan.approval !== null && runUntilOf(task, context) === 'merged';
  if (isOvertaken && mayBuild) return updatedByApp(task, 'merge') ?? task;
  if (mergeObstacle(task, context)) return task;
  const strategy = settingsOf(task, context).mergeStrategy;
  return withOperation(task, { step: 'merge', strategy, message: null, consent: 'automatic' });
}

/** Sends an open pull request what has been proven since its last push, unless that has raised a new doubt. */
function pushing(task: Task): Task {
  const known = task.delivery.lastPush?.doubts ?? [];
  const doubt = doubtsOf(task).find(({ kind }) => kind !== 'ci' && !known.includes(kind));
  if (!doubt) return withOperation(task, PUSH);
  return withProblem(task, 'following-ended', `The latest work was not pushed, since it has a doubt. ${doubt.summary}`);
}

function delivering(task: Task, context: Context): Task {
  const { pullRequest, lastPush, problem } = task.delivery;
  if (pullRequest?.state !== 'open' && mergesItself(task, context)) return merging(task, context);
  // With no checks of its own, a project may be relying on its CI.
  if (problem || !['verified', 'no-checks'].includes(verificationOf(task, context))) return task;
  if (!isAsChecked(task)) return task;
  if (!pullRequest) return wantsPullRequest(task, context) ? withOperation(task, PUSH) : task;
  if (pullRequest.state !== 'open' || task.following?.isChosen === false) return task;
  const isRestacked = task.stack?.commit !== lastPush?.stack;
  const isAhead = checksProofOf(task)?.commit !== pullRequest.head;
  return isRestacked || (isAhead && isFollowing(task, context)) ? pushing(task) : task;
}

/** Proven work waits in Review, or goes on to its base or to a pull request. */
export const finishedPhase: PhaseRule = {
  next: (task, context) => ({ task: isAskedFor(task, 'merge') ? delivering(task, context) : task }),
  ended: {},
};

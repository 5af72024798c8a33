import { hasBegun } from '@shared/item';
import type { CommitRange } from '@shared/model/phase';
import type { Task } from '@shared/model/task';
import { Refusal } from '@shared/refusal';
import { STEPS, type OperationStep } from '@shared/steps';
import { isLimitCause, UNVERIFIED, wordFromBelow } from '@shared/task-view';
import { bullets, count, someOf } from '@shared/text';
import type { MergeRequest } from './events';
import { doubtsOf } from './evidence';
import { takeOverEnded } from './facts/handed-back';
import { dropJobs, requireNoOperation, withOperation, type OperationRequest } from './jobs';
import { withStopLifted } from './lift-stop';
import { withoutNotices } from './notices';
import type { MergeResult } from './results';
import { rewindEnded } from './rewind';
import { settingsOf } from './settings';
import { hasJobs } from './status';
import {
  isFinished,
  isMerged,
  openedSinceFinished,
  refuse,
  requireWorkspace,
  stackedOn,
  update,
  withWorkspace,
} from './task';
import { enter, halt, reopenedByApp, restingIn, toBuilding, withConsent, withNote } from './transitions';
import type { Context, ResultRule, ResultRules } from './types';
import { checksProofOf, hasPassedChecks, verificationOf } from './verification';

/** Ends whatever the task is doing and runs the operation in its place. */
export function beginOperation(task: Task, request: OperationRequest, context: Context): Task {
  requireNoOperation(task);
  if (isMerged(task)) refuse('The task is merged already.');
  requireWorkspace(task);
  const stopped = hasJobs(task) ? halt(dropJobs(task), 'paused', `Paused for the ${STEPS[request.step].noun}.`) : task;
  return withOperation(update(stopped, { queue: { since: context.now }, delivery: { problem: null } }), request);
}

function objectionToMerge(task: Task, context: Context): string | null {
  const verification = verificationOf(task, context);
  const doubts = doubtsOf(task).map(({ summary }) => summary);
  const outdated = openedSinceFinished(task).filter(hasBegun);
  const objections = [
    verification !== 'verified' && `This work is unverified: ${UNVERIFIED[verification]}.`,
    outdated.length > 0 &&
      `The file has changed what it asks of items that are built: ${someOf(outdated.map(({ id }) => id))}.`,
    doubts.length > 0 && `It has ${count(doubts.length, 'doubt')}:\n${bullets(doubts)}\n`,
  ];
  return objections.filter(Boolean).join(' ') || null;
}

/** A merge would bring the work below along, under this card's name. */
function requireNothingBelow(task: Task): void {
  if (stackedOn(task).length === 0) return;
  const cause = task.stop?.cause;
  if (cause && !isLimitCause(cause))
    refuse(`It has stopped, and has not caught up with the work below it. ${cause.message}`);
  const advice = wordFromBelow(task) ?? `Merge that first, or all at once: ralphboard merge ${task.id} --chain`;
  refuse(`It builds on work that is not merged. ${advice}`);
}

export function beginMerge(task: Task, { strategy, message, confirmed }: MergeRequest, context: Context): Task {
  requireNothingBelow(task);
  const objection = objectionToMerge(task, context);
  if (objection && !confirmed && task.workspace && !isMerged(task))
    throw new Refusal(objection, { question: { kind: 'unverified' } });
  const request: OperationRequest = {
    step: 'merge',
    strategy: strategy ?? settingsOf(task, context).mergeStrategy,
    message: message ?? null,
    consent: confirmed ? 'any' : 'verified',
  };
  return beginOperation(task, request, context);
}

export function beginUpdate(task: Task, context: Context): Task {
  if (task.workspace && !task.plan.approval && !isFinished(task))
    refuse('Nothing has been built yet, so there is nothing to resolve.');
  return beginOperation(task, { step: 'update' }, context);
}

/** The base holds the work, so its worktree and branch can go. */
export function merged(task: Task, range: CommitRange, context: Context): Task {
  const wasVerified = hasPassedChecks(task, context) && checksProofOf(task)?.commit === range.to;
  const settled = withoutNotices(
    task,
    'taken-back',
    'merged-with-draft',
    'base-behind',
    'not-copied',
    'preview-wrote',
    'source-changed',
    'below-stopped',
    'below-at-work',
    'not-followed',
  );
  const rested = restingIn(withWorkspace(settled, { conflicts: [] }), { name: 'merged', range, wasVerified });
  return withOperation(rested, { step: 'clean-up' });
}

function mergeEnded(task: Task, { result }: { result: MergeResult }, context: Context): Task {
  if ('range' in result) return merged(task, result.range, context);
  const { problem, conflicts } = result;
  return update(conflicts ? withWorkspace(task, { conflicts }) : task, { delivery: { problem } });
}

export const withConflictNote = (task: Task, merged: string, conflicts: string[]): Task =>
  withNote(
    task,
    `A merge of ${merged} into this branch is under way, and these files conflict:\n\n${bullets(conflicts)}\n\n` +
      'Resolve them so that the intent of both sides survives, and remove the conflict markers. A file that has none, ' +
      'such as a picture or one that a side deleted, counts as resolved once you `git add` or `git rm` it. Do not abort the merge.',
  );

const updated: ResultRule<'update'> = (before, { job, result: { conflicts } }, context) => {
  const consented = withConsent(withWorkspace(before, { conflicts: [] }));
  const task = job.neededFor
    ? reopenedByApp(consented, { name: 'build' })
    : toBuilding(withStopLifted(consented, context));
  if (conflicts.length === 0) return enter(task, { name: 'check', claim: 'agent' });
  const merged = stackedOn(task).length > 0 ? 'the work that it builds on' : requireWorkspace(task).base;
  return withConflictNote(task, merged, conflicts);
};

const pushed: ResultRule<'pull-request'> = (task, { result: { url, head, into } }) => {
  const lastPush = { into, stack: task.stack?.commit, doubts: doubtsOf(task).map(({ kind }) => kind) };
  // What a person had left in the worktree has been committed for it.
  const committed = withWorkspace(task, { head: { commit: head, hasEdits: false } });
  return update(committed, { delivery: { pullRequest: { url, head, state: 'open' }, lastPush } });
};

export const OPERATION_RULES: Required<ResultRules<OperationStep>> = {
  push: (task) => task,
  merge: mergeEnded,
  'pull-request': pushed,
  update: updated,
  rewind: rewindEnded,
  'take-over': takeOverEnded,
  'update-base': mergeEnded,
  'clean-up': (task) => task,
};

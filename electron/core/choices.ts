import type { SettingKey } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { UNVERIFIED } from '@shared/task-view';
import { dropJobs, isMergeJob, withProblem } from './jobs';
import { withoutLapsedGrants } from './limits';
import { mergeObstacle } from './phases/finished';
import { withoutPipelineFlags } from './settings';
import { update } from './task';
import type { Context } from './types';
import { verificationOf } from './verification';
import { workflowOf } from './workflows/registry';

/** Calls off a merge that has not landed, if what it was agreed to on no longer holds. */
function withMergeReconsidered(task: Task, context: Context): Task {
  const consent = task.jobs.find(isMergeJob)?.consent;
  if (consent === 'automatic' && mergeObstacle(task, context)) return dropJobs(task);
  const verification = verificationOf(task, context);
  if (consent !== 'verified' || verification === 'verified') return task;
  return withProblem(dropJobs(task), 'unverified', `Nothing was merged, since ${UNVERIFIED[verification]}.`);
}

/** Makes what the task holds or has begun agree with these settings, which have just been chosen for it. */
export function withChoicesApplied(before: Task, keys: SettingKey[], context: Context): Task {
  const task = withoutLapsedGrants(before, keys, context);
  return withMergeReconsidered(workflowOf(task).settingsChosen?.(task, keys) ?? task, context);
}

/** A choice for the project wins over an earlier flag of the `pipeline` command, but not over the task's own setting. */
export function projectChanged(task: Task, keys: SettingKey[], context: Context): Task {
  const followed = keys.filter((key) => !(key in task.brief.settings));
  return withChoicesApplied(withoutPipelineFlags(task, keys), followed, context);
}

/** Whether a task that waits for a person may have further to go, now that these settings have been chosen. */
export const mayGoFurther = ({ phase, stop, deletedAt }: Task, keys: SettingKey[]): boolean =>
  keys.includes('runUntil') && (phase.name === 'gate' || phase.name === 'finished') && !stop && deletedAt === null;

/** What kept the task from its last goal, such as a push that failed, is no reason not to try for this one. */
export const withNewGoal = (task: Task): Task =>
  task.delivery.problem?.kind === 'error' ? update(task, { delivery: { problem: null } }) : task;

/** A choice for the card itself also overrides what a person did to it before: turning its loop off, or Stop following. */
export const withOwnGoal = (task: Task): Task =>
  update(withNewGoal(task), { loop: { mode: 'on' }, following: { isChosen: task.following?.isChosen || undefined } });

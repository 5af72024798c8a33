import type { StopCause } from '@shared/model/phase';
import type { Task } from '@shared/model/task';
import { isMerged } from './task';

/** A card that was marked done without ever running has nothing to merge. */
export const isOutstanding = (other: Task): boolean =>
  !isMerged(other) && (other.phase.name !== 'done' || other.workspace !== null);

/** Why an outstanding task will not be merged unless a person steps in. Null while it still may be. */
function whyLost({ deletedAt, phase, delivery: { pullRequest, problem } }: Task): string | null {
  if (deletedAt !== null) return 'which was deleted without being merged';
  if (phase.name !== 'done') return null;
  if (!pullRequest) return 'which was marked done without being merged';
  if (pullRequest.state === 'closed') return 'whose pull request was closed without being merged';
  return problem?.kind === 'pull-request-behind' ? 'whose pull request was merged without its latest commits' : null;
}

/** The stop for a task that would wait for these for ever, if it would. */
export function blockedBy(outstanding: Task[]): StopCause | null {
  for (const other of outstanding) {
    const why = whyLost(other);
    if (!why) continue;
    const message = `It waits for "${other.brief.title}", ${why}. Merge that, or stop waiting for it in the Spec tab, then retry.`;
    return { reason: 'blocked', message, dependency: 'lost' };
  }
  return null;
}

const CLEAR: StopCause = {
  reason: 'blocked',
  message: 'The task that it waited for is no longer in its way. Retry carries on.',
  dependency: 'clear',
};

/** Keeps the words of such a stop true. The task stays stopped, since nothing starts unasked. */
export function withBlockRestated(task: Task, block: StopCause | null): Task {
  const { stop } = task;
  if (!stop || !('dependency' in stop.cause)) return task;
  const cause = block ?? CLEAR;
  return JSON.stringify(cause) === JSON.stringify(stop.cause) ? task : { ...task, stop: { ...stop, cause } };
}

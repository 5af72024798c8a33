import type { StopCause } from '@shared/model/phase';
import type { Layer } from '@shared/model/stack';
import type { Task } from '@shared/model/task';
import { STOPS } from '@shared/stops';
import { isLimitCause, UNVERIFIED } from '@shared/task-view';
import { noticeOf } from './notices';
import { isPlanCritiqued } from './phases/gate';
import { settingsOf } from './settings';
import { hasJobs } from './status';
import { isFinished, isMerged } from './task';
import type { Context } from './types';
import { checksProofOf, verificationOf } from './verification';

/** How the tasks that one waits for stand. `why` begins with the title of one of them, and ends a sentence. */
export type Footing = { kind: 'ready'; on: Layer[] } | { kind: 'waiting' | 'stalled' | 'lost'; why: string };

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

/** Why an outstanding task cannot be built on unless a person steps in. Null if it can, or is on its way. */
function whyStalled(other: Task, context: Context): string | null {
  if (hasJobs(other)) return null;
  const cause = other.stop?.cause;
  if (noticeOf(other, 'below-stopped') || (cause && !isLimitCause(cause) && cause.dependency))
    return 'which is held up itself';
  if (cause) return STOPS[cause.reason].rest === 'paused' ? null : `which has stopped (${STOPS[cause.reason].label})`;
  if (other.delivery.problem?.kind === 'moved-by-agent') return 'which its agent has moved to Backlog';
  if (other.phase.name === 'gate' && isPlanCritiqued(other)) return 'whose plan needs your approval';
  const verification = verificationOf(other, context);
  return isFinished(other) && verification !== 'verified' ? `which is unverified: ${UNVERIFIED[verification]}` : null;
}

function whyAwaited(other: Task, isStackedOn: boolean): string {
  if (other.phase.name === 'idle') return 'which lies in Backlog';
  return `which is not ${isStackedOn ? 'verified' : 'merged'} yet`;
}

/** `others` are the tasks that it waits for. */
export function footingOf(task: Task, others: Task[], context: Context): Footing {
  const { stack, base } = settingsOf(task, context);
  const stacksOn = (other: Task): boolean => stack && settingsOf(other, context).base === base;
  const isReady = (other: Task): boolean =>
    stacksOn(other) && !hasJobs(other) && verificationOf(other, context) === 'verified';
  const obstacles: [Exclude<Footing['kind'], 'ready'>, (other: Task) => string | null][] = [
    ['lost', whyLost],
    ['stalled', (other) => (stacksOn(other) ? whyStalled(other, context) : null)],
    ['waiting', (other) => (isReady(other) ? null : whyAwaited(other, stacksOn(other)))],
  ];
  for (const [kind, whyNot] of obstacles) {
    for (const other of others.filter(isOutstanding)) {
      const why = whyNot(other);
      if (why) return { kind, why: `"${other.brief.title}", ${why}` };
    }
  }
  const commitOf = (other: Task): string | null => (isOutstanding(other) && checksProofOf(other)?.commit) || null;
  return { kind: 'ready', on: others.map((other) => ({ id: other.id, commit: commitOf(other) })) };
}

/** Whether the task has to be put on top of these. Work that is all in the base needs no stack of its own. */
export function needsRestacking({ stack }: Task, on: Layer[]): boolean {
  if (!stack) return on.some(({ commit }) => commit !== null);
  const has = (layer: Layer): boolean => stack.on.some(({ id, commit }) => id === layer.id && commit === layer.commit);
  return on.length !== stack.on.length || !on.every(has);
}

export const heldUpBy = (why: string): StopCause => ({
  reason: 'blocked',
  message: `It waits for ${why}. It goes on by itself once that is verified.`,
  dependency: 'stalled',
});

/** The stop for a task that would wait for ever if nobody came, if it would. */
export function blockIn(footing: Footing): StopCause | null {
  if (footing.kind === 'stalled') return heldUpBy(footing.why);
  if (footing.kind !== 'lost') return null;
  const message = `It waits for ${footing.why}. Merge that, or stop waiting for it in the Spec tab, then retry.`;
  return { reason: 'blocked', message, dependency: 'lost' };
}

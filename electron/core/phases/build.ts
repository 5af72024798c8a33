import { AGENT_KINDS } from '@shared/agents';
import type { RunFailure } from '@shared/model/run';
import type { Task } from '@shared/model/task';
import { code, count, someOf } from '@shared/text';
import { commitFeedback } from '../commit-errors';
import { firstFailed } from '../outcomes';
import type { AgentResult } from '../results';
import { settingsOf } from '../settings';
import { enter, halt, stopWith, withFeedback } from '../transitions';
import type { PhaseRule, ResultRule } from '../types';
import { checksProofOf } from '../verification';

/** What went wrong with a run, for the next one to read. */
export function runFeedback({ failure, work }: AgentResult): string | null {
  const parts = [
    failure && `The last run failed: ${failure.message}\nIts work has been kept. Look at it before you go on.`,
    work.commitError && commitFeedback(work.commitError),
  ];
  return parts.filter(Boolean).join('\n\n') || null;
}

/** For a run that is not tried again unasked. */
export const stoppedByFailure = (task: Task, { kind, message, setting }: RunFailure): Task =>
  stopWith(task, { reason: kind === 'timeout' ? 'timeout' : 'agent-failed', message, ...(setting && { setting }) });

export const buildEnded: ResultRule<'build'> = (before, { result }, context) => {
  const { failure } = result;
  if (failure && AGENT_KINDS[result.agent].runsWholeLoop) return stoppedByFailure(before, failure);
  if (result.claimed) return enter(withFeedback(before, null), { name: 'check', claim: 'agent' });
  // A failed run may not have read what it was told, so that is said again.
  const task = withFeedback(before, (failure && before.inbox.feedback) || runFeedback(result));
  return settingsOf(task, context).checkEveryIteration && !failure ? enter(task, { name: 'check', claim: null }) : task;
};

/** The Ralph loop itself: one fresh agent after another, until one claims to be done. */
export const buildPhase: PhaseRule = {
  next(task, context) {
    const { noProgress } = task.loop;
    if (noProgress < settingsOf(task, context).maxNoProgress) return { task, jobs: [{ step: 'build' }] };
    const conflicts = task.workspace?.conflicts ?? [];
    const open = conflicts.length > 0 ? ` Conflicts remain in: ${someOf(conflicts)}.` : '';
    const failing = firstFailed(checksProofOf(task)?.outcomes ?? []);
    const message = `${count(noProgress, 'iteration')} in a row changed nothing.${open}${failing ? ` The check ${code(failing.command)} still fails.` : ''} Send a note or edit the spec, then retry.`;
    return { task: halt(task, 'no-progress', message) };
  },
  ended: { build: buildEnded },
};

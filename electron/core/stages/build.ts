import type { Task } from '@shared/task';
import { count, fenced } from '@shared/text';
import { halt } from '../state';
import type { AgentResult, StageRule } from '../types';

export const commitFeedback = (error: string): string =>
  `The last changes could not be committed. Deal with what this reports:\n\n${fenced(error)}`;

export function runFeedback({ failure, work }: AgentResult): string | null {
  const parts = [
    failure && `The last run failed: ${failure.message}\nIts work has been kept. Look at it before you go on.`,
    work.commitError && commitFeedback(work.commitError),
  ];
  return parts.filter(Boolean).join('\n\n') || null;
}

/** The Ralph loop itself: one fresh agent after another, until one claims to be done. */
export const build: StageRule = {
  next(task, { settings }) {
    const { noProgress } = task.counters;
    if (noProgress < settings.maxNoProgress) return { task, jobs: [{ step: 'build' }] };
    const message = `${count(noProgress, 'iteration')} in a row changed nothing. Send a note or edit the spec, then resume.`;
    return { task: halt(task, 'no-progress', message) };
  },
  absorb(task, _job, result, { settings }): Task {
    if (result.kind !== 'agent') return task;
    const { failure } = result;
    if (task.ownLoop && failure) {
      return halt(task, failure.kind === 'timeout' ? 'timeout' : 'agent-failed', failure.message);
    }
    // A failed run may not have read what it was told, so that is said again.
    const feedback = (failure && task.feedback) || runFeedback(result);
    if (result.claimed) return { ...task, feedback: null, stage: 'check', claim: 'agent' };
    if (settings.checkEveryIteration && !failure) return { ...task, feedback, stage: 'check', claim: null };
    return { ...task, feedback };
  },
};

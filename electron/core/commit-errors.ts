import type { CommitError } from '@shared/model/run';
import type { Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { clip, fenced } from '@shared/text';
import { update, withWorkspace } from './task';
import { halt } from './transitions';

export const commitFeedback = ({ message }: CommitError): string =>
  `The last changes could not be committed. Deal with what this reports:\n\n${fenced(message)}`;

/** A hook tends to say what is wrong first, and to sum up last. */
function bothEnds(output: string): string {
  const lines = output.split('\n').map((line) => clip(line, 300));
  return (lines.length > 16 ? [...lines.slice(0, 8), '…', ...lines.slice(-8)] : lines).join('\n');
}

export const commitErrorInBrief = ({ kind, message }: CommitError): string =>
  `${kind === 'conflict' ? 'The merge is not finished.' : 'Git refused to commit the work.'}\n${bothEnds(message)}`;

/** Notes how an attempt to commit went. A conflict is shown for as long as it keeps the work from being committed. */
export function withConflictsOf(task: Task, error: CommitError | null): Task {
  return error?.kind === 'conflict' ? withWorkspace(task, { conflicts: error.files }) : task;
}

/**
 * Stops a task whose work git will not commit: at once if no agent can mend that, or else when a run that was told
 * has changed nothing about it. While git's words change the agent is getting somewhere, and has a few runs more.
 */
export function afterCommitAttempt(before: Task, error: CommitError | null, { maxFailures }: Settings): Task {
  const earlier = before.loop.refusals;
  if (!error || error.kind === 'strayed')
    return earlier.length > 0 ? update(before, { loop: { refusals: [] } }) : before;
  const task = update(withConflictsOf(before, error), { loop: { refusals: [...earlier, error.message] } });
  const isHopeless = error.kind === 'broken' || earlier.includes(error.message) || earlier.length >= maxFailures;
  if (!isHopeless) return task;
  return halt(task, error.kind === 'conflict' ? 'unfinished' : 'commit-refused', commitErrorInBrief(error));
}

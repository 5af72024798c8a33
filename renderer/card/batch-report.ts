// What the window says of a request about several cards.
import { toast, type ExternalToast } from 'sonner';
import type { Params } from '@shared/contract';
import type { BatchOutcome } from '@shared/model/views';
import { clip, count, oneLine } from '@shared/text';
import { call } from '../state/api';

export type Action = Params<'batch.run'>['action'];

const MAX_LISTED = 6;
const SLOW_MS = 1000;

export const WORDS: Record<Action['kind'], { verb: string; doing: string; done: string }> = {
  start: { verb: 'Start', doing: 'Queuing', done: 'Queued' },
  resume: { verb: 'Resume', doing: 'Resuming', done: 'Resumed' },
  approve: { verb: 'Approve', doing: 'Approving', done: 'Approved' },
  merge: { verb: 'Merge', doing: 'Merging', done: 'Merged' },
  'pull-request': { verb: 'Push', doing: 'Pushing', done: 'Pushed' },
  move: { verb: 'Move', doing: 'Moving', done: 'Moved' },
  delete: { verb: 'Delete', doing: 'Deleting', done: 'Deleted' },
  restore: { verb: 'Restore', doing: 'Restoring', done: 'Restored' },
};

export function listOf(lines: { title: string; message: string }[]): string {
  const shown = lines
    .slice(0, MAX_LISTED)
    .map(({ title, message }) => `“${clip(title, 50)}”: ${clip(oneLine(message), 220)}`);
  return [...shown, ...(lines.length > MAX_LISTED ? [`And ${lines.length - MAX_LISTED} more.`] : [])].join('\n');
}

export const doneOf = (outcomes: BatchOutcome[]): string[] =>
  outcomes.flatMap(({ task, failure }) => (failure ? [] : task.id));

/** Makes the request, and says what is going on while its answer is slow to come. */
export function runShowingWork(request: Params<'batch.run'>): Promise<BatchOutcome[]> {
  const message = `${WORDS[request.action.kind].doing} ${count(request.ids.length, 'card')}…`;
  let shown: string | number | undefined;
  const timer = setTimeout(() => (shown = toast.loading(message)), SLOW_MS);
  return call('batch.run', request).finally(() => {
    clearTimeout(timer);
    if (shown !== undefined) toast.dismiss(shown);
  });
}

export function tellOutcomes({ kind }: Action, outcomes: BatchOutcome[], options: ExternalToast = {}): void {
  const done = doneOf(outcomes).length;
  // Saying no to a question is no error.
  const refused = outcomes.flatMap(({ task, failure }) =>
    failure && !failure.question ? { ...task, ...failure } : [],
  );
  const summary = `${WORDS[kind].done} ${count(done, 'card')}`;
  if (refused.length > 0) {
    const message = `${summary} of ${outcomes.length.toLocaleString('en')}.\n${listOf(refused)}`;
    toast.error(message, { duration: 15_000, closeButton: true, ...options });
  } else if (done > 0) toast.success(summary, options);
}

import { ArrowLeft, FileDiff } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { Run } from '@shared/model/run';
import { count } from '@shared/text';
import { call } from '../state/api';
import { useAttempt } from '../state/attempt';
import { watchLog } from '../state/log-events';
import { useRequest, useTaskRequest } from '../state/use-request';
import type { TabProps } from '../state/view';
import { Button } from '../ui/Button';
import { Await, Empty } from '../ui/States';
import { ChangesView } from './ChangesView';
import { feedbackOf, useReviewDraft, writtenComments, type Comment } from './review-draft';
import { Summary } from './Summary';

const LIVE_INTERVAL_MS = 1500;

/** While an agent prints, it may be editing, so the diff is read again now and then. */
function useLiveReload(runId: string | undefined, reload: () => void): void {
  useEffect(() => {
    if (!runId) return;
    let timer: number | undefined;
    const unwatch = watchLog(runId, () => {
      timer ??= window.setTimeout(() => {
        timer = undefined;
        reload();
      }, LIVE_INTERVAL_MS);
    });
    return () => {
      unwatch();
      clearTimeout(timer);
    };
  }, [runId, reload]);
}

export function ChangesTab({ task, runs }: TabProps): ReactNode {
  const { id } = task;
  const changes = useTaskRequest('changes.list', task.workspace ? { id } : null);
  const [draft, setDraft] = useReviewDraft(id);
  const [isBusy, run] = useAttempt();
  useLiveReload(runs.findLast(({ endedAt }) => endedAt === null)?.id, changes.reload);
  if (!task.workspace) {
    return (
      <Empty icon={FileDiff} title="No changes yet">
        They appear here as the agent works.
      </Empty>
    );
  }

  const { note = '', comments = [] } = draft ?? {};
  const written = writtenComments(comments);
  const feedback = feedbackOf({ note, comments });
  const canRequest = task.canRequestChanges;
  const send = (): Promise<boolean> =>
    run(() => call('changes.request', { id, feedback }).then(() => setDraft(null)), 'Sent back to the loop');

  return (
    <>
      <Summary task={task} />
      <Await request={changes}>
        {(data) => (
          <ChangesView
            id={id}
            changes={data}
            findings={task.evidence?.findings}
            {...(canRequest && { comments, onComments: (next: Comment[]) => setDraft({ note, comments: next }) })}
          />
        )}
      </Await>
      {canRequest && (
        <div className="flex items-end gap-2 border-t p-3">
          <textarea
            aria-label="What should change"
            placeholder="What should change? Or click a line number."
            className="control field-sizing-content max-h-32 resize-none"
            value={note}
            onChange={(event) => setDraft({ note: event.target.value, comments })}
          />
          <Button disabled={isBusy || feedback === ''} onClick={() => void send()}>
            Request changes{written.length > 0 && ` (${count(written.length, 'comment')})`}
          </Button>
        </div>
      )}
    </>
  );
}

export function RunChanges({ run, onBack }: { run: Run; onBack(): void }): ReactNode {
  const changes = useRequest('changes.list', { id: run.taskId, runId: run.id });
  return (
    <>
      <div className="flex items-center gap-2 p-2">
        <Button look="quiet" icon={ArrowLeft} autoFocus onClick={onBack}>
          All iterations
        </Button>
        <h3 className="font-medium">Iteration {run.iteration}</h3>
      </div>
      <Await request={changes}>{(data) => <ChangesView id={run.taskId} changes={data} />}</Await>
    </>
  );
}

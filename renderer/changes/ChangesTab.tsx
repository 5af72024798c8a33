import { clsx } from 'clsx';
import { ArrowLeft, FileDiff, History } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Run } from '@shared/model/run';
import { useDraftFiles } from '../state/draft-files';
import { watchLog } from '../state/log-events';
import { useRequest, useTaskRequest } from '../state/use-request';
import { useView, type TabProps } from '../state/view';
import { FileZone } from '../ui/Attachments';
import { Button } from '../ui/Button';
import { Await, Empty } from '../ui/States';
import { usePaneKeys } from '../ui/use-keys';
import { ChangesView } from './ChangesView';
import type { Commenting } from './LineComments';
import { RequestChanges } from './RequestChanges';
import { useFollowedLines } from './follow-lines';
import {
  commentKey,
  reviewDraftKey,
  useReviewDraft,
  writtenComments,
  type ChangeDraft,
  type LineComment,
} from './review-draft';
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

function commentingOn(comments: LineComment[], change: ChangeDraft): Commenting {
  return {
    comments,
    // One that was opened and left empty gives way.
    add: (comment) => change((draft) => ({ ...draft, comments: [...writtenComments(draft.comments), comment] })),
    write(comment, text) {
      const rewritten = (each: LineComment): LineComment[] =>
        commentKey(each) !== commentKey(comment) ? [each] : text === null ? [] : [{ ...each, text }];
      change((draft) => ({ ...draft, comments: draft.comments.flatMap(rewritten) }));
    },
  };
}

export function ChangesTab({ task, runs }: TabProps): ReactNode {
  const { id, canRequestChanges, wasReviewed } = task;
  const [wantsSince, setWantsSince] = useState(false);
  const [goTo, setGoTo] = useState<{ path: string }>();
  const isWhole = useView((state) => state.isReviewing);
  const isSince = wantsSince && wasReviewed;
  const all = useTaskRequest('changes.list', task.workspace ? { id } : null);
  const since = useTaskRequest('changes.list', isSince ? { id, sinceReview: true } : null);
  const [draft, change] = useReviewDraft(id);
  const attaching = useDraftFiles(reviewDraftKey(id));
  const liveRun = runs.findLast(({ endedAt }) => endedAt === null)?.id;
  useLiveReload(liveRun, all.reload);
  useLiveReload(isSince ? liveRun : undefined, since.reload);
  useFollowedLines(id, all.data && [...all.data.files, ...(since.data?.files ?? [])], draft.comments, change);
  usePaneKeys({ s: () => setWantsSince(!wantsSince) });

  if (!task.workspace)
    return (
      <Empty icon={FileDiff} title="No changes yet">
        They appear here as the agent works.
      </Empty>
    );

  const commenting = commentingOn(draft.comments, change);
  const tools = wasReviewed && (
    <Button
      small
      look="quiet"
      icon={History}
      aria-pressed={isSince}
      title="Only what has changed since you asked for changes: S"
      onClick={() => setWantsSince(!wantsSince)}
    >
      Since I last looked
    </Button>
  );
  return (
    <FileZone onFiles={canRequestChanges ? attaching.add : undefined}>
      <div className={clsx('flex min-h-0 flex-1 flex-col', isWhole && 'min-[1200px]:flex-row-reverse')}>
        <Summary task={task} files={all.data?.files} isBeside={isWhole} />
        <div className="flex min-h-32 min-w-0 flex-1 flex-col">
          <Await request={isSince ? since : all}>
            {(data) => (
              <ChangesView
                isReview
                key={String(isSince)}
                id={id}
                changes={data}
                findings={task.evidence?.findings}
                commenting={canRequestChanges ? commenting : undefined}
                tools={tools}
                goTo={goTo}
              />
            )}
          </Await>
          {canRequestChanges && (
            <RequestChanges {...{ id, draft, change, attaching, commenting }} onShow={(path) => setGoTo({ path })} />
          )}
        </div>
      </div>
    </FileZone>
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

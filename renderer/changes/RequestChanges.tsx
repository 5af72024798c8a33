import { X } from 'lucide-react';
import { useRef, type KeyboardEvent, type ReactNode } from 'react';
import { count } from '@shared/text';
import { SEE_ATTACHED } from '../card/doing';
import { call } from '../state/api';
import { useAttempt } from '../state/attempt';
import { clearDraftFiles, namesOf, type Attaching } from '../state/draft-files';
import { concludingReview } from '../state/review';
import { saveSpecsFirst } from '../state/spec-draft';
import { AttachButton, AttachedFiles } from '../ui/Attachments';
import { Button, IconButton, LinkButton } from '../ui/Button';
import { SUBMIT_KEYS } from '../ui/Dialog';
import { Tag } from '../ui/States';
import { usePaneKeys } from '../ui/use-keys';
import type { Commenting } from './LineComments';
import { focusDiff } from './focus-diff';
import {
  commentKey,
  feedbackOf,
  reviewDraftKey,
  writtenComments,
  type ChangeDraft,
  type ReviewDraft,
} from './review-draft';

interface RequestChangesProps {
  id: string;
  draft: ReviewDraft;
  change: ChangeDraft;
  attaching: Attaching;
  commenting: Commenting;
  onShow(path: string): void;
}

/** All that a request for changes would send, and the button that sends it. */
export function RequestChanges({ id, draft, change, attaching, commenting, onShow }: RequestChangesProps): ReactNode {
  const [isBusy, run] = useAttempt();
  const box = useRef<HTMLTextAreaElement>(null);
  usePaneKeys({ c: () => box.current?.focus() });

  const written = writtenComments(draft.comments);
  const feedback = feedbackOf(draft) || (attaching.files.length > 0 ? SEE_ATTACHED : '');
  const canSend = !isBusy && !attaching.isBusy && feedback !== '';
  async function request(): Promise<unknown> {
    if (!(await saveSpecsFirst([id]))) return false;
    await call('changes.request', { id, feedback, attachments: namesOf(attaching.files) });
    change(() => null);
    clearDraftFiles(reviewDraftKey(id));
  }
  const send = (): unknown => canSend && run(() => concludingReview(id, request), 'Sent back to the loop');

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) send();
    else if (event.key === 'Escape') focusDiff();
  }

  return (
    <div className="flex shrink-0 flex-col gap-2 border-t p-3">
      {written.length > 0 && (
        <ul aria-label="Comments to send" className="-my-1 max-h-18 overflow-y-auto text-xs">
          {written.map((comment) => (
            <li key={commentKey(comment)} className="flex items-center gap-2">
              <LinkButton className="max-w-1/2 shrink-0 truncate" onClick={() => onShow(comment.path)}>
                {comment.path}:{comment.number}
              </LinkButton>
              {comment.lostIn !== undefined && (
                <Tag className="text-orange" title={`It was: ${comment.code}`}>
                  Its line has changed
                </Tag>
              )}
              <span className="mr-auto truncate" title={comment.text}>
                {comment.text}
              </span>
              <IconButton
                small
                label={`Remove the comment on ${comment.path}:${comment.number}`}
                icon={X}
                onClick={({ detail }) => detail < 2 && commenting.write(comment, null)}
              />
            </li>
          ))}
        </ul>
      )}
      <AttachedFiles {...attaching} />
      <div className="flex items-end gap-2">
        <textarea
          ref={box}
          aria-label="What should change"
          placeholder="What should change? Or click a line number."
          className="control field-sizing-content max-h-32 resize-none"
          value={draft.note}
          onChange={({ target }) => change((old) => ({ ...old, note: target.value }))}
          onKeyDown={onKeyDown}
        />
        <AttachButton isBare {...attaching} />
        <Button disabled={!canSend} title={SUBMIT_KEYS} onClick={send}>
          Request changes{written.length > 0 && ` (${count(written.length, 'comment')})`}
        </Button>
      </div>
    </div>
  );
}

import { MessageSquareWarning, X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Finding } from '@shared/model/proof';
import { IconButton } from '../ui/Button';
import { Markdown } from '../ui/Markdown';
import { focusDiff } from './focus-diff';
import { lineInWords, type LineComment } from './review-draft';

function OneFinding({ finding: { line, text }, wish }: { finding: Finding; wish: object | undefined }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => void (wish && box.current?.scrollIntoView({ block: 'center' })), [wish]);
  return (
    <div
      ref={box}
      role="note"
      aria-current={wish ? 'true' : undefined}
      className="bg-well aria-[current]:border-orange border-y p-2 font-sans text-[13px] whitespace-normal"
    >
      <p className="text-orange flex items-center gap-1.5 text-xs font-medium">
        <MessageSquareWarning aria-hidden />
        Second opinion, on line {line}
      </p>
      <Markdown>{text}</Markdown>
    </div>
  );
}

/** A request to go to a finding. Each is a new object. */
export interface FindingWish {
  finding: Finding;
}

export const Findings = ({ findings, wish }: { findings: Finding[]; wish: FindingWish | undefined }): ReactNode =>
  findings.map((finding, index) => (
    <OneFinding key={index} finding={finding} wish={wish?.finding === finding ? wish : undefined} />
  ));

export interface Commenting {
  comments: LineComment[];
  add(comment: LineComment): void;
  /** Null removes it. */
  write(comment: LineComment, text: string | null): void;
}

/** `isDetached` is for one whose line is not on screen, and is quoted instead. */
export const CommentBox = ({
  comment,
  write,
  isDetached,
}: {
  comment: LineComment;
  write: Commenting['write'];
  isDetached?: boolean;
}): ReactNode => (
  <div className="bg-well flex flex-col gap-1 border-y p-2 font-sans text-[13px]">
    {isDetached && (
      <p className="text-muted truncate text-xs">
        On {lineInWords(comment)}: <code className="font-mono">{comment.code}</code>
      </p>
    )}
    <div className="flex items-start gap-1">
      <textarea
        aria-label={`Comment on ${lineInWords(comment)}`}
        placeholder="What should change here?"
        autoFocus={comment.text === '' && !isDetached}
        className="control field-sizing-content resize-none"
        value={comment.text}
        onChange={(event) => write(comment, event.target.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) =>
          (key === 'Escape' || (key === 'Enter' && (ctrlKey || metaKey))) && focusDiff()
        }
      />
      <IconButton label="Remove the comment" icon={X} onClick={() => write(comment, null)} />
    </div>
  </div>
);

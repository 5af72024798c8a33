import { MessageSquareWarning, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding } from '@shared/model/proof';
import { IconButton } from '../ui/Button';
import { Markdown } from '../ui/Markdown';
import type { Comment } from './review-draft';

export const Findings = ({ findings }: { findings: Finding[] }): ReactNode =>
  findings.map(({ line, text }, index) => (
    <div key={index} role="note" className="bg-well border-y p-2 font-sans text-[13px] whitespace-normal">
      <p className="text-orange flex items-center gap-1.5 text-xs font-medium">
        <MessageSquareWarning aria-hidden /> Second opinion, on line {line}
      </p>
      <Markdown>{text}</Markdown>
    </div>
  ));

interface CommentBoxProps {
  comment: Comment;
  onChange(text: string): void;
  onRemove(): void;
}

export const CommentBox = ({ comment, onChange, onRemove }: CommentBoxProps): ReactNode => (
  <div className="bg-well flex items-start gap-1 border-y p-2 font-sans text-[13px]">
    <textarea
      aria-label={`Comment on ${comment.line}`}
      placeholder="What should change here?"
      autoFocus={comment.text === ''}
      className="control field-sizing-content resize-none"
      defaultValue={comment.text}
      onChange={(event) => onChange(event.target.value)}
    />
    <IconButton label="Remove the comment" icon={X} onClick={onRemove} />
  </div>
);

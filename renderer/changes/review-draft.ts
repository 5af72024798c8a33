import { useCallback, useMemo } from 'react';
import { fenced } from '@shared/text';
import { readStored, useStored } from '../state/stored';

export interface LineComment {
  path: string;
  /** The version of the file that its line is counted in. Empty if that is not known. */
  blob: string;
  /** `old` is for a line that the work has removed. */
  side: 'old' | 'new';
  number: number;
  code: string;
  text: string;
  /** The version of the file that was found to lack the line. */
  lostIn?: string;
}

export interface ReviewDraft {
  note: string;
  comments: LineComment[];
}

/** An earlier release kept the line in words, such as "removed line 3", and no version. */
interface StoredDraft {
  note: string;
  comments: (LineComment | (Pick<LineComment, 'path' | 'code' | 'text'> & { line: string }))[];
}

export function draftFrom(stored: StoredDraft | null): ReviewDraft {
  const comments = (stored?.comments ?? []).map((comment): LineComment => {
    if (!('line' in comment)) return comment;
    const { path, code, text, line } = comment;
    return {
      path,
      code,
      text,
      blob: '',
      side: line.startsWith('removed') ? 'old' : 'new',
      number: Number(line.split(' ').at(-1)),
    };
  });
  return { note: stored?.note ?? '', comments };
}

export const reviewDraftKey = (id: string): string => `draft:review:${id}`;

export type ChangeDraft = (change: (draft: ReviewDraft) => ReviewDraft | null) => void;

/** What the user has written about a task's changes and not sent yet. */
export function useReviewDraft(id: string): [ReviewDraft, ChangeDraft] {
  const [stored, store] = useStored<StoredDraft>(reviewDraftKey(id));
  const change: ChangeDraft = useCallback(
    (next) => store(next(draftFrom(readStored(reviewDraftKey(id), null)))),
    [id, store],
  );
  return [useMemo(() => draftFrom(stored), [stored]), change];
}

/** A line has one comment at most. */
export const commentKey = ({ path, blob, side, number }: LineComment): string => [path, blob, side, number].join(' ');

export const lineInWords = ({ side, number, lostIn }: Pick<LineComment, 'side' | 'number' | 'lostIn'>): string =>
  lostIn === undefined
    ? `${side === 'old' ? 'removed ' : ''}line ${number}`
    : `what was line ${number}, and has changed since`;

export const writtenComments = (comments: LineComment[]): LineComment[] =>
  comments.filter(({ text }) => text.trim() !== '');

/** The draft as the agent gets it. Empty if nothing has been written. */
export function feedbackOf({ note, comments }: ReviewDraft): string {
  const quoted = writtenComments(comments).map(
    (comment) => `In ${comment.path}, ${lineInWords(comment)}:\n\n${fenced(comment.code)}\n\n${comment.text.trim()}`,
  );
  return [note.trim(), ...quoted].filter(Boolean).join('\n\n');
}

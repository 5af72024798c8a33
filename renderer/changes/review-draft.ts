import { fenced } from '@shared/text';
import { useStored } from '../state/stored';

export interface Comment {
  path: string;
  /** The diff viewer's key for the line. */
  key: string;
  /** The line in words, such as "removed line 3". */
  line: string;
  code: string;
  text: string;
}

interface ReviewDraft {
  note: string;
  comments: Comment[];
}

/** What the user has written about a task's changes and not sent yet. */
export const useReviewDraft = (id: string): ReturnType<typeof useStored<ReviewDraft>> =>
  useStored<ReviewDraft>(`draft:review:${id}`);

export const writtenComments = (comments: Comment[]): Comment[] => comments.filter(({ text }) => text.trim() !== '');

/** The draft as the agent gets it. Empty if nothing has been written. */
export function feedbackOf({ note, comments }: ReviewDraft): string {
  const quoted = writtenComments(comments).map(
    ({ path, line, code, text }) => `In ${path}, ${line}:\n\n${fenced(code)}\n\n${text.trim()}`,
  );
  return [note.trim(), ...quoted].filter(Boolean).join('\n\n');
}

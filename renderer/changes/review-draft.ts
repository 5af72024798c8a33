import { useStored } from '../state/stored';

export interface Comment {
  path: string;
  /** Which line of the diff it is on, and what to call that line when telling the agent. */
  key: string;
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

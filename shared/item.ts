import type { Estimate, Step } from './words';

export type ItemStatus = 'pending' | 'in_progress' | 'complete' | 'blocked' | 'needs_human_review' | 'redo';

/** One unit of a plan, task list, PRD or split card, with how far its work has come. */
export interface Item {
  id: string;
  title: string;
  status: ItemStatus;
  body: string;
  dependsOn: string[];
  /** Lower goes first. */
  priority: number;
  parallel: boolean;
  kind: 'code' | 'verify' | 'investigation' | 'design';
  needsHuman: boolean;
  /** A shell command that proves the item. */
  verify: string | null;
  /** The item whose failure this one repairs. */
  fixOf: string | null;

  /** What happens to it next; null until work begins. */
  step: Step | null;
  /** Whether it is being worked on in a worktree of its own. */
  isolated: boolean;
  /** Failed attempts or review cycles since it last began. */
  attempts: number;
  /** Fix items made for it. */
  fixes: number;
  feedback: string | null;
  /** The architect's approach, or the research findings. */
  approach: string | null;
  summary: string | null;
  /** The ranges of commits that it added to the task's branch. */
  commits: [from: string, to: string][];
  /** The commit with which its work became part of the task's branch. */
  landedAt: string | null;
  costUsd: number;

  /** For the parts of a split card. */
  estimate: Estimate | null;
  partOf: string | null;
}

export const newItem = (fields: Pick<Item, 'id' | 'title'> & Partial<Item>): Item => ({
  status: 'pending',
  body: '',
  dependsOn: [],
  priority: 0,
  parallel: false,
  kind: 'code',
  needsHuman: false,
  verify: null,
  fixOf: null,
  step: null,
  isolated: false,
  attempts: 0,
  fixes: 0,
  feedback: null,
  approach: null,
  summary: null,
  commits: [],
  landedAt: null,
  costUsd: 0,
  estimate: null,
  partOf: null,
  ...fields,
});

export const isComplete = (item: Pick<Item, 'status'>): boolean => item.status === 'complete';
export const isDocument = (item: Item): boolean => item.kind === 'investigation' || item.kind === 'design';

import type { Item } from './model/item';
import type { Settings } from './model/settings';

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
  mergedAt: null,
  costUsd: 0,
  estimate: null,
  partOf: null,
  ...fields,
});

export const isComplete = (item: Pick<Item, 'status'>): boolean => item.status === 'complete';
export const isSkipped = (item: Pick<Item, 'status'>): boolean => item.status === 'skipped';
/** Nothing more is to be built for it. */
export const isSettled = (item: Pick<Item, 'status'>): boolean => isComplete(item) || isSkipped(item);

export const hasBegun = (item: Item): boolean => item.step !== null || item.commits.length > 0;

export const hasUsedAttempts = ({ attempts }: Pick<Item, 'attempts'>, { maxTaskIterations }: Settings): boolean =>
  attempts >= maxTaskIterations;

/** How many are done, and of how many. Those that are skipped count for neither. */
export const progressOf = (items: Pick<Item, 'status'>[]): [done: number, total: number] => [
  items.filter(isComplete).length,
  items.filter((item) => !isSkipped(item)).length,
];

export const isDocument = (item: Item): boolean => item.kind === 'investigation' || item.kind === 'design';

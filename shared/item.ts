import type { Item } from './model/item';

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
export const isDocument = (item: Item): boolean => item.kind === 'investigation' || item.kind === 'design';

import { newItem } from '@shared/item';
import { DEFAULT_SETTINGS } from '@shared/settings';
import { newTask } from '@shared/task';

export const task = (fields = {}) =>
  newTask({ id: 't', projectId: 'p', title: 'A task', spec: 'A spec', createdAt: 0, ...fields });

export const item = (id, fields = {}) => newItem({ id, title: `Item ${id}`, ...fields });

export function context(overrides = {}, now = 0) {
  const settings = { ...DEFAULT_SETTINGS, ...overrides };
  return { now, today: '2026-01-01', projectSettings: settings, settings, hasOwnLoop: false };
}

export const agentResult = (fields = {}, tree = 'base') => ({
  kind: 'agent',
  failure: null,
  claimed: false,
  denials: [],
  promise: null,
  verdict: null,
  question: null,
  body: 'Said',
  plan: null,
  answer: null,
  work: { startCommit: 'a', startTree: 'base', commit: 'a', tree, commitError: null },
  ...fields,
});

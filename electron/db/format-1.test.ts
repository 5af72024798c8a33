import { expect, test } from 'vitest';
import { taskSchema } from '@shared/model/task';
import { context } from '../core/testing/fixtures';
import { viewOf } from '../core/view';
import { toFormat2 } from './format-1';
import { toFormat3 } from './format-2';
import { toFormat4 } from './format-3';

// The states that the data folders in e2e/fixtures cannot hold: those that need a remote, or last only a moment.

const evidence = {
  commit: 'c',
  checks: [{ command: 'test', passed: true, output: '', failsOnBase: false }],
  warnings: [],
};

// prettier-ignore
const IN_REVIEW = {
  id: 't', projectId: 'p', title: 'A task', spec: 'A spec', workflow: 'quick', order: 1, createdAt: 1, changedAt: 2,
  deletedAt: null, estimate: null, priority: null, after: [], parentId: null, mirror: null, issue: null, source: null,
  overrides: {}, column: 'review', ralphStatus: 'completed', activity: 'idle', stop: null, hold: null, stage: 'finished',
  loop: 'on', jobs: [], errand: null, problem: null, pauseRequested: false, queuedAt: 0, progress: null,
  workspace: { branch: 'b', base: 'main', worktree: 'w' }, ownLoop: false, plan: null, approvedVersion: null, consent: true,
  workingPlan: null, planDrafted: false, planFeedback: null, findings: null, critique: null, items: [], tickedTitles: [],
  splitItems: [], notes: [], feedback: null, claim: 'agent', seenTrees: [], usage: { tokens: 0, costUsd: null },
  counters: { jobs: 2, notes: 0, iteration: 1, spent: 1, mostItems: 0, steps: {}, noProgress: 0, failures: 0, backoffs: 0, badAnswers: 0, replans: 0 },
  allowance: { iterations: 1, budget: 1, daily: null }, evidence, verified: true, conflicts: [], pullRequest: null,
  landing: null, beforeRewind: null, pipeline: null,
};

// prettier-ignore
const job = (step, fields = {}) => ({
  id: 2, stage: 'finished', step, itemId: null, isolated: false, running: true, iteration: null, spawnedColumn: null,
  requestedColumn: null, question: null, notBefore: 0, wrapUp: false, ...fields,
});

const known = context({ checks: ['test'] });
const migrated = (fields) =>
  taskSchema.parse(
    JSON.parse(JSON.stringify(toFormat4(toFormat3(toFormat2({ ...IN_REVIEW, ...fields }, known.projectSettings))))),
  );
const shown = (fields) => viewOf(migrated(fields), known);

test.each([
  [
    { step: 'merge', strategy: 'merge', message: 'Mine' },
    { step: 'merge', strategy: 'merge', message: 'Mine' },
  ],
  [
    { step: 'rewind', target: 'c', iteration: 3 },
    { step: 'rewind', target: 'c', iteration: 3 },
  ],
  [{ step: 'publish' }, { step: 'push' }],
  [{ step: 'pull-request' }, { step: 'pull-request' }],
  [{ step: 'update' }, { step: 'update' }],
])('an operation that was under way becomes its job: %j', (errand, expected) => {
  expect(migrated({ errand, jobs: [job(errand.step)] }).jobs).toMatchObject([expected]);
});

test('a wait for a usage limit goes on, under the same iteration', () => {
  const hold = { kind: 'usage-limit', until: 99 };
  const fields = { stage: 'build', column: 'building', hold, jobs: [job('build', { running: false, iteration: 1 })] };
  expect([shown(fields), migrated(fields).jobs]).toMatchObject([{ activity: 'waiting', hold }, [{ iteration: 1 }]]);
});

test.each([
  ['review', 'building', { stage: 'build' }],
  ['review', 'building', { stage: 'check', claim: 'person' }],
  ['building', 'building', { stage: 'check' }],
  ['plan-review', 'planning', { stage: 'gate' }],
  ['plan-review', 'planning', { stage: 'plan' }],
  ['research', 'none', { stage: 'plan' }],
])('a paused card stays in %s, %s, whatever comes next: %j', (column, ralphStatus, fields) => {
  const stop = { reason: 'loop-off', message: 'Off' };
  expect(shown({ column, stop, ...fields })).toMatchObject({ column, ralphStatus, activity: 'paused', stop });
});

test('a pull request, a problem and conflicts are kept, and the problem gets its tag', () => {
  const pullRequest = { url: 'u', state: 'open', head: 'c' };
  expect(shown({ pullRequest, problem: 'Combined with main, the work fails', conflicts: ['a'] })).toMatchObject({
    pullRequest,
    problem: { kind: 'fails-combined' },
    workspace: { conflicts: ['a'] },
    verification: 'verified',
  });
});

test('work that was unverified stays so, and work whose checks have changed since becomes so', () => {
  expect(shown({ verified: false }).verification).toBe('work-changed');
  expect(shown({ overrides: { checks: ['lint'] } }).verification).toBe('checks-changed');
});

test('a cancelled card without items goes on building, even if a check had passed on the way', () => {
  const cancelled = { stage: 'idle', column: 'backlog', ralphStatus: 'none', verified: false, claim: null };
  expect(migrated(cancelled).phase).toEqual({ name: 'idle', resumeAt: 'build' });
});

test("a pipeline card keeps its plan's critique, and how often it was planned again", () => {
  const critique = { planVersion: 1, approved: false, text: 'Too vague' };
  const { plan } = migrated({ workflow: 'pipeline', critique, counters: { ...IN_REVIEW.counters, replans: 2 } });
  expect(plan).toMatchObject({ critique, replans: 2 });
});

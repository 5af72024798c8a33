import { expect, test } from 'vitest';
import { schedule } from './schedule';
import { task } from './testing/fixtures';

const job = (id, fields = {}) => ({
  id,
  step: 'build',
  itemId: null,
  isolated: false,
  running: false,
  notBefore: 0,
  ...fields,
});

const candidate = (id, { jobs = [job(1)], since = 0, projectId = 'p', ...fields } = {}) => ({
  task: task({ id, projectId, jobs, queue: { since } }),
  concurrency: 2,
  awaitsMerge: false,
  hasSurvivors: false,
  heldUntil: () => 0,
  ...fields,
});

function outcome(candidates, occupants = []) {
  const { launch, holds } = schedule(candidates, occupants, 100);
  return { started: launch.map(({ taskId, job }) => `${taskId}${job.id}`), ...Object.fromEntries(holds) };
}

const SLOT = { kind: 'slot', until: null };

test('slots go to those that have waited longest', () => {
  const waiting = [candidate('a', { since: 3 }), candidate('b', { since: 1 }), candidate('c', { since: 2 })];
  expect(outcome(waiting)).toEqual({ started: ['b1', 'c1'], a: SLOT });
});

test("the app's own steps need no slot", () => {
  const waiting = [candidate('a'), candidate('b'), candidate('c', { jobs: [job(1, { step: 'check' })] })];
  expect(outcome(waiting).started).toEqual(['a1', 'b1', 'c1']);
});

test('projects keep to their own limits, and together to the largest', () => {
  const small = (id) => candidate(id, { projectId: 'small', concurrency: 1 });
  expect(outcome([small('a'), small('b'), candidate('c'), candidate('d')])).toEqual({
    started: ['a1', 'c1'],
    b: SLOT,
    d: SLOT,
  });
});

test('a job waits until the one that it replaces is dead, in whichever worktree', () => {
  const dying = { taskId: 'a', projectId: 'p', job: job(1, { itemId: 'x', isolated: true }) };
  expect(outcome([candidate('a', { jobs: [job(2)] })], [dying])).toEqual({ started: [] });
});

test("items run side by side in worktrees of their own, and in turn in the task's", () => {
  const jobs = (isolated) => ['x', 'y'].map((itemId, index) => job(index + 1, { itemId, isolated }));
  expect([true, false].map((isolated) => outcome([candidate('a', { jobs: jobs(isolated) })]).started)).toEqual([
    ['a1', 'a2'],
    ['a1'],
  ]);
});

test.each([
  [{ awaitsMerge: true }, { kind: 'dependency', until: null }],
  [{ hasSurvivors: true }, { kind: 'processes', until: null }],
  [{ jobs: [job(1, { notBefore: 150 })] }, { kind: 'backoff', until: 150 }],
  [{ heldUntil: () => 200 }, { kind: 'usage-limit', until: 200 }],
])('a task that cannot start is told why (%#)', (fields, hold) => {
  expect(outcome([candidate('a', fields)])).toEqual({ started: [], a: hold });
});

test('a task that waits for another can still be rewound or merged', () => {
  expect(outcome([candidate('a', { awaitsMerge: true, jobs: [job(1, { step: 'rewind' })] })]).started).toEqual(['a1']);
});

import { expect, test } from 'vitest';
import { after, context, finished, task, workspace } from '../testing/fixtures';
import { viewOf } from '../view';

const known = context({ checks: ['test'], maxIterations: 3 });
const building = (changes = {}) =>
  task({ phase: { name: 'build' }, plan: { approval: { version: null } }, workspace: workspace(), ...changes });
const ended = (fields = {}) => ({
  type: 'job-ended',
  jobId: true,
  result: { range: { from: 'c', to: 'd' }, hasEdits: false, plan: null, failure: null, ...fields },
});
const handedBack = (from, fields = {}) =>
  after(from, known, { type: 'take-over' }, { type: 'hand-back' }, ended(fields));
const steps = ({ jobs }) => jobs.map(({ step }) => step);

test('it replaces the agent, once, and nothing else can be asked meanwhile', () => {
  const running = after(task({ workspace: workspace() }), known, { type: 'start' });
  const taken = after(running, known, { type: 'take-over' }, { type: 'take-over' });
  expect(steps(taken)).toEqual(['take-over']);
  expect(() => after(taken, known, { type: 'merge', confirmed: true })).toThrow('Hand it back first');
});

test('the loop goes on, and is told what the person did', () => {
  const back = handedBack(building());
  expect(steps(back)).toEqual(['build']);
  expect(back.inbox.feedback).toContain('git diff c d');
});

test('with no iteration left, the checks say whether the person has finished it', () => {
  expect(steps(handedBack(building({ spending: { iterations: 3 } })))).toEqual(['check']);
});

test('finished work is proven again, unless it is as it was', () => {
  expect(steps(handedBack(finished()))).toEqual(['check']);
  expect(viewOf(handedBack(finished(), { range: { from: 'c', to: 'c' } }), known)).toMatchObject({
    jobs: [],
    verification: 'verified',
  });
});

test('a program that fails hands nothing back, and its edits are not passed off as verified', () => {
  expect(viewOf(handedBack(finished(), { failure: 'It crashed' }), known)).toMatchObject({
    jobs: [],
    problem: { message: 'It crashed' },
    verification: 'work-changed',
  });
});

test('a plan that was changed before its approval is a new version, and still waits', () => {
  const latest = { version: 1, markdown: 'Old', author: 'agent', feedback: null };
  const back = handedBack(task({ phase: { name: 'gate' }, plan: { latest }, workspace: workspace() }), {
    plan: { markdown: 'New', path: 'p', items: [] },
  });
  expect(viewOf(back, known)).toMatchObject({ jobs: [], canApprove: true, planVersion: 2, planText: 'New' });
});

test('work is not called verified while a person has it', () => {
  expect(viewOf(after(finished(), known, { type: 'take-over' }), known).verification).toBe('work-changed');
});

test('looking in and leaving neither answers a question nor lets a paused merge go', () => {
  const same = { range: { from: 'c', to: 'c' } };
  const asking = building({ stop: { cause: { reason: 'needs-input', message: 'Which?' }, during: { name: 'build' } } });
  expect(handedBack(asking, same).stop).toEqual(asking.stop);
  const held = finished({
    brief: { settings: { runUntil: 'merged' } },
    delivery: { problem: { kind: 'paused', message: 'Not merged' } },
  });
  expect(steps(handedBack(held, same))).toEqual([]);
});

test('a failed card goes on if it is handed back, but not if the program is only left', () => {
  const same = ended({ range: { from: 'c', to: 'c' } });
  const failed = building({ stop: { cause: { reason: 'no-progress', message: 'Stuck' }, during: { name: 'build' } } });
  expect(steps(after(failed, known, { type: 'take-over' }, same))).toEqual([]);
  expect(steps(after(failed, known, { type: 'take-over' }, { type: 'hand-back' }, same))).toEqual(['build']);
});

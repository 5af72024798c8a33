import { expect, test } from 'vitest';
import { settingsOf } from '../settings';
import { after, context, finished, flow, item, task } from '../testing/fixtures';
import { viewOf } from '../view';

const known = context({ checks: ['test'] });
const set = (settings) => ({ type: 'edit', settings });
const pipeline = (settings) => ({
  type: 'pipeline',
  isSolo: true,
  run: { only: null, settings: { runTimeoutMs: 900_000, ...settings }, maxPasses: 10, passes: 1 },
});
const stepsOf = ({ jobs }) => jobs.map(({ step }) => step);

const atGate = (settings) =>
  task({
    flow: flow('pipeline', { run: settings ? pipeline(settings).run : null }),
    phase: { name: 'gate' },
    plan: { latest: { version: 1, markdown: 'Plan', author: 'agent', feedback: null } },
  });

test.each([
  [{ autoMerge: true }, { autoMerge: false }, false],
  [{ autoMerge: false }, { autoMerge: true }, true],
  [null, { autoMerge: true }, true],
  [{ autoMerge: true }, {}, true],
])('after the flags %j, a pipeline command that starts nothing still chooses %j', (first, later, expected) => {
  const chosen = after(atGate(first), known, pipeline(later));
  expect([chosen.jobs, settingsOf(chosen, known).autoMerge]).toEqual([[], expected]);
});

test('a pipeline command that starts nothing puts no time limit on later runs', () => {
  expect(settingsOf(after(atGate(null), known, pipeline({ autoMerge: true })), known).runTimeoutMs).toBeNull();
});

test("going back to one of the project's settings leaves the others as they were chosen", () => {
  const reset = after(atGate({ autoMerge: true }), known, set({ budget: 3 }), { type: 'edit', unset: ['budget'] });
  expect(settingsOf(reset, known)).toMatchObject({ budget: null, autoMerge: true });
  expect(settingsOf(after(reset, known, { type: 'project-changed', keys: ['autoMerge'] }), known).autoMerge).toBe(
    false,
  );
});

test('a merge of verified work that has not landed is called off when the checks change', () => {
  const change = set({ checks: ['lint', 'test'] });
  const asked = after(finished(), known, { type: 'merge' }, change);
  expect(viewOf(asked, known)).toMatchObject({ jobs: [], problem: { kind: 'unverified' } });
  expect(stepsOf(after(finished(), known, { type: 'merge', confirmed: true }, change))).toEqual(['merge']);
  expect(stepsOf(after(finished(), known, { type: 'merge' }, set({ budget: 3 })))).toEqual(['merge']);
});

test('auto-merge that is turned on for a card in Review merges it, unless it has an open pull request', () => {
  const waiting = (pullRequest) => finished({ flow: flow('pipeline'), delivery: { pullRequest } });
  const stepsAfter = (pullRequest) => stepsOf(after(waiting(pullRequest), known, set({ autoMerge: true })));
  expect([stepsAfter(null), stepsAfter({ url: 'u', state: 'open', head: 'c' })]).toEqual([['merge'], []]);
});

test('a signoff that is set again after it was given stops the PRD again', () => {
  const items = [item('a', { approach: 'Thus' })];
  const paused = task({
    flow: flow('prd', { items, signedOff: 'architecture' }),
    brief: { settings: { signoff: 'architecture' } },
    phase: { name: 'build' },
    stop: { cause: { reason: 'paused', message: 'Paused' }, during: { name: 'build' } },
    plan: { approval: { version: null } },
  });
  expect(after(paused, known, { type: 'resume' }).stop).toBeNull();
  expect(after(paused, known, set({ signoff: 'architecture' }), { type: 'resume' }).stop.cause.reason).toBe('signoff');
});

test('a limit that is set ends what Retry granted, even if the number is the same', () => {
  const budgetGrants = [{ setting: 2, extra: 2, itemId: null }];
  const granted = task({ flow: flow('tasks'), spending: { budgetGrants, iterationGrant: { setting: 100, extra: 5 } } });
  const limited = context({ budget: 2 });
  const capsAfter = (...events) => {
    const { budget, iterations } = viewOf(after(granted, limited, ...events), limited).limits;
    return [budget.cap, iterations.cap];
  };
  expect(capsAfter(set({ model: 'other' }))).toEqual([4, 10]);
  expect(capsAfter(set({ budget: 2 }))).toEqual([2, 10]);
  expect(capsAfter({ type: 'project-changed', keys: ['budget'] })).toEqual([2, 10]);
  expect(capsAfter(set({ maxTaskIterations: 3 }))).toEqual([4, 3]);
});

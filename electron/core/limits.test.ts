import { expect, test } from 'vitest';
import { HOUR } from '@shared/settings';
import { iterationLimit, moneyLeft, raisedCap, runTimeout } from './limits';
import { update } from './task';
import { after, context, flow, item, task } from './testing/fixtures';
import { viewOf } from './view';

const spending = (costUsd) => ({ spending: { used: { tokens: 0, costUsd } } });
const START = { type: 'start' };
const RETRY = { type: 'resume' };
const outOfMoney = (itemId = null) => ({ type: 'job-failed', jobId: 1, cause: { reason: 'budget', itemId } });

test('iterations are five an item, from 10 to 100', () => {
  const capOf = (of) => iterationLimit(of, context()).cap;
  expect([0, 3, 50].map((mostItems) => capOf(task({ plan: { mostItems } })))).toEqual([10, 15, 100]);
  expect(capOf(task({ flow: flow('tasks') }))).toBe(5);
});

test('only a loop.sh build gets eight hours', () => {
  const hours = (usesLoopScript, step) =>
    runTimeout(task({ flow: flow('ralph', { usesLoopScript }) }), step, context().projectSettings) / HOUR;
  expect([hours(true, 'build'), hours(true, 'plan'), hours(false, 'build')]).toEqual([8, 1, 1]);
});

test('the budget is $25 a task or a PRD item, off on a subscription, and never more than is left of the day', () => {
  const spent = task(spending(5));
  const left = (of, settings = {}, fields = {}) =>
    moneyLeft(of, { step: 'build', itemId: 'a' }, context(settings, fields))?.dollars;
  expect(left(spent)).toBe(20);
  expect(left({ ...spent, flow: flow('prd', { items: [item('a', { costUsd: 1 })] }) })).toBe(24);
  expect(left(spent, {}, { subscriptions: ['claude'] })).toBeUndefined();
  expect(left(spent, { budget: 8 }, { subscriptions: ['claude'] })).toBe(3);
  expect(left(spent, {}, { dailyLimit: { cap: 10, used: 8 } })).toBe(2);
});

test.each([
  ['just spent', 2, 2, 4],
  ['overshot', 2.3, 2, 4],
  ['raised before', 4, 4, 6],
  ['far beyond a cap that was lowered', 9, 2, 11],
])('Retry adds one allowance of 2 to a cap that is %s', (_, used, cap, expected) => {
  expect(raisedCap({ used, cap, allowance: 2 })).toBe(expected);
});

test('only Retry raises a budget, and a new setting ends what it granted', () => {
  const known = context({ budget: 2 });
  const stopped = after(task({ flow: flow('quick'), ...spending(2) }), known, START, outOfMoney());
  const capAfter = (...events) => viewOf(after(stopped, known, ...events), known).limits.budget.cap;
  const set = (budget) => ({ type: 'edit', settings: { budget } });
  expect([capAfter(START), capAfter(RETRY), capAfter(RETRY, set(3)), capAfter(RETRY, set(3), set(2))]).toEqual([
    2, 4, 3, 2,
  ]);
});

test("what Retry grants one item of a PRD is not another's", () => {
  const known = context({ budget: 2 });
  const items = [item('a', { costUsd: 2 }), item('b')];
  const retried = after(task({ flow: flow('prd', { items }) }), known, START, outOfMoney('a'), RETRY);
  const left = (itemId) => moneyLeft(retried, { step: 'implement', itemId }, known).dollars;
  expect([left('a'), left('b')]).toEqual([2, 2]);
});

test('a limit that is lowered holds for an iteration that was queued already', () => {
  const queued = after(task({ flow: flow('quick'), spending: { iterations: 3 } }), context(), START);
  const known = context({ maxIterations: 3 });
  const spawned = after(queued, known, { type: 'launched', jobId: 1 }, { type: 'spawning', jobId: 1 });
  expect(viewOf(spawned, known)).toMatchObject({ jobs: [], stop: { reason: 'max-iterations' } });
});

test("an item's attempts go on from where they were once their limit has been raised", () => {
  const cause = { reason: 'max-iterations', message: 'Item a is not done.' };
  const stopped = task({
    flow: flow('tasks', { items: [item('a', { attempts: 2 })] }),
    phase: { name: 'build' },
    stop: { cause, during: { name: 'build' } },
    plan: { approval: { version: null } },
  });
  const attempts = (maxTaskIterations) => after(stopped, context({ maxTaskIterations }), RETRY).flow.items[0].attempts;
  expect([attempts(2), attempts(3)]).toEqual([0, 2]);
  expect(viewOf(stopped, context({ maxTaskIterations: 2 })).stop.setting).toBe('maxTaskIterations');
});

test('a card names every limit that is in its way, and one Retry raises them all', () => {
  const changes = { flow: flow('quick'), ...spending(4) };
  const running = after(task(changes), context(), START);
  const known = context({ budget: 2, maxIterations: 3 }, { dailyLimit: { cap: 1, allowance: 1, used: 4 } });
  const stopped = after(update(running, { spending: { iterations: 4 } }), known, outOfMoney());
  expect(viewOf(stopped, known).stop.message.match(/allows \S+/g)).toEqual([
    'allows $6.00',
    'allows 6',
    'allows $5.00',
  ]);
  expect(viewOf(after(stopped, known, RETRY), known)).toMatchObject({
    stop: null,
    limits: { budget: { cap: 6 }, iterations: { cap: 6 } },
    raisedLimits: { budget: 6, maxIterations: 6 },
  });

  const richer = { ...known, projectSettings: context({ budget: 50 }).projectSettings };
  expect(viewOf(stopped, richer).stop).toMatchObject({
    reason: 'daily-budget',
    message: expect.stringContaining('is spent'),
  });
});

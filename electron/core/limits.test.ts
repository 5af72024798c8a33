import { expect, test } from 'vitest';
import { HOUR } from '@shared/settings';
import { budgetFor, iterationLimit, runTimeout } from './limits';
import { context, item, task } from './testing/fixtures';

const { settings } = context();
const items = (length) => Array.from({ length }, (_, index) => item(String(index)));
const spending = { subscription: false, today: 'd', spentToday: 0, dailyBudget: 0 };

test('iterations are five an item, from 10 to 100', () => {
  expect([0, 3, 50].map((length) => iterationLimit(task({ items: items(length) }), settings))).toEqual([10, 15, 100]);
  expect(iterationLimit(task({ workflow: 'tasks', items: items(1) }), settings)).toBe(5);
});

test('only a loop.sh build gets eight hours', () => {
  const hours = (ownLoop, step) => runTimeout(task({ ownLoop }), { step }, settings) / HOUR;
  expect([hours(true, 'build'), hours(true, 'plan'), hours(false, 'build')]).toEqual([8, 1, 1]);
});

test('the budget is $25 a task or a PRD item, off on a subscription, and never more than is left of the day', () => {
  const spent = task({ usage: { tokens: 0, costUsd: 5 }, items: [item('a', { costUsd: 1 })] });
  const left = (of, more = {}, chosen = settings) =>
    budgetFor(of, { itemId: 'a' }, chosen, { ...spending, ...more }).left;
  expect(left(spent)).toBe(20);
  expect(left({ ...spent, workflow: 'prd' })).toBe(24);
  expect(left(spent, { subscription: true })).toBeNull();
  expect(left(spent, { subscription: true }, { ...settings, budget: 8 })).toBe(3);
  expect(left(spent, { dailyBudget: 10, spentToday: 8 })).toBe(2);
});

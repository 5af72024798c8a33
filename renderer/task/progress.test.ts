import { expect, test } from 'vitest';
import { progressAfterEach } from './progress';

const runs = (itemId, ...counts) => counts.map((itemsDone) => ({ step: 'build', itemId, itemsDone, costUsd: 1 }));

test('an item of a list counts for the iteration that built it, though it is done only once it has been checked', () => {
  expect(progressAfterEach(runs('a', 0, 1, 1), 2).map(({ done }) => done)).toEqual([1, 1, 2]);
});

test("a plan's ticks count as each iteration left them", () => {
  expect(progressAfterEach(runs(null, 1, 3), 0)).toEqual([
    { done: 1, spent: 1 },
    { done: 3, spent: 2 },
  ]);
});

import { expect, test } from 'vitest';
import { graphRows } from './graph-rows';

test('an item comes after what it waits for, and a lane ends at the last item that waits for it', () => {
  const items = Object.entries({ d: ['b', 'c'], a: [], b: ['a'], c: ['a'], e: [] });
  const rows = graphRows(items.map(([id, dependsOn]) => ({ id, dependsOn })));
  expect(rows.map(({ item, lane, arriving, passing }) => [item.id, lane, arriving, passing])).toEqual([
    ['a', 0, [], []],
    ['b', 1, [0], [0]],
    ['c', 0, [0], [1]],
    ['d', 0, [0, 1], []],
    ['e', 0, [], []],
  ]);
});

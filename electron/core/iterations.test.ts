import { expect, test } from 'vitest';
import { currentIteration, rewoundIterations, withRewindTo } from './iterations';
import { screenshotsOf, withScreenshots } from './screenshots';
import { update } from './task';
import { task } from './testing/fixtures';

const ranUpTo = (from, iteration) => update(from, { loop: { iteration } });
const standing = (of) => [currentIteration(of), rewoundIterations(of)];

test('iterations after a rewind build on the one that it went to', () => {
  const rewound = withRewindTo(ranUpTo(task(), 4), 2);
  expect(standing(rewound)).toEqual([2, [3, 4]]);
  expect(standing(ranUpTo(rewound, 5))).toEqual([5, [3, 4]]);
  expect(standing(withRewindTo(ranUpTo(rewound, 5), 4))).toEqual([4, [5]]);
});

test('a screenshot replaces one of its name, until its iteration is rewound', () => {
  const shot = (id) => [{ id, name: 'page.png', bytes: 1 }];
  const twice = ranUpTo(withScreenshots(withScreenshots(task(), shot('old'), 1), shot('new'), 2), 2);
  expect(screenshotsOf(twice)).toMatchObject([{ id: 'new' }]);
  expect(screenshotsOf(withRewindTo(twice, 1))).toMatchObject([{ id: 'old' }]);
});

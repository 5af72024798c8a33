// @vitest-environment happy-dom
import { expect, test } from 'vitest';
import '../testing/fake-main';
import { followLine } from './follow-lines';

test.each([
  ['lines are added above it', 'a\n}\nb\n}', 'new\nnew\na\n}\nb\n}', 6],
  ['lines are removed above it', 'a\n}\nb\n}', 'b\n}', 2],
  ['it is changed, and its like stands elsewhere', 'a\n}\nb\n}', 'a\n}\nb\n};', null],
  ['the old version has gone, and one line is like it', null, 'x\n}', 2],
  ['the old version has gone, and two are', null, '}\n}', null],
])('a comment follows its line when %s', (_, before, after, expected) => {
  expect(followLine({ number: 4, code: '}' }, before, after)).toBe(expected);
});

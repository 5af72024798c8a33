import { expect, test } from 'vitest';
import { endsInFail, failureIn } from './failure';

const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

test.each([
  [times(52, (n) => `✔ handles error ${n}`), '✖ adds\n  1 !== 2'],
  [times(52, (n) => `# Subtest: a\nok ${n} - a\n  ---\n  duration_ms: 1\n  ...`), 'not ok 53 - adds\n  ---\n  got: 1'],
  [times(52, (n) => `tests/a.py::test_${n} PASSED [ 5%]`), 'tests/a.py::test_b FAILED [100%]\nE   assert 1 == 2'],
  [`Error: only logged\n${times(500, (n) => `log ${n}`)}`, 'not ok 2 - adds'],
  ['> eslint .', `src/a.js\n${times(40, () => '  1:1  error  No such name')}\n✖ 40 problems`],
])('a report begins with what failed: %#', (before, failure) => {
  expect(failureIn(`> npm test\n${before}\n${failure}\n`)).toBe(failure);
});

test('a long report keeps both its ends, and one with no failing line its end', () => {
  const noise = times(5000, (n) => `line ${n}`);
  expect(failureIn(`Error: first\n${noise}\nlast`)).toMatch(/^Error: first\n[^]{5000,6000}\nlast$/);
  expect(failureIn(`${noise}\nlast`)).toMatch(/^….{0,10}\n[^]{5000,6000}\nlast$/);
});

test('only a last word of FAIL is a failure', () => {
  const outputs = ['FAIL\r\n', 'Result: FAIL', 'VERIFY_FAIL\n', 'FAIL\nPASS', 'NOFAIL', '0 fail'];
  expect(outputs.map(endsInFail)).toEqual([true, true, true, false, false, false]);
});

import { expect, test } from 'vitest';
import { followsMove, silencedIn, testsSomethingNew, withoutMoved } from './test-lines';

const file = (added, removed = [], path = 'a') => ({ path, added, removed });
const found = (...files) =>
  Object.entries(silencedIn(withoutMoved(files))).flatMap(([what, names]) => names.map((name) => `${what} ${name}`));

test.each([
  ["  it.skip('a', () => {", 'skipped'],
  ["xdescribe('a', () => {", 'skipped'],
  ["test('a', { skip: true }, () => {", 'skipped'],
  ['@pytest.mark.skip(reason="later")', 'skipped'],
  ['@unittest.expectedFailure', 'skipped'],
  ['    #[ignore]', 'skipped'],
  ['@Disabled', 'skipped'],
  ['describe.skip(Cart.name, () => {', 'skipped'],
  ['it.skip(', 'skipped'],
  ["test('a', { timeout: 1, only: true }, () => {", 'focused'],
  ["test.describe.only('a', () => {", 'focused'],
  ["fit 'a' do", 'focused'],
  ['@pytest.mark.skipif(WINDOWS, reason="")', 'maybeSkipped'],
  ["test.skip(browser === 'webkit');", 'maybeSkipped'],
  ['\t\tt.Skip("needs a network")', 'maybeSkipped'],
])('%s is %s', (line, what) => expect(found(file([line]))).toEqual([`${what} a`]));

test.each([
  "// it.skip('a')",
  'rows.skip(2)',
  "it('keeps readonly: true', () => page({ skip: true, autofocus: true }));",
  "expect(query).toBe('it.only(')",
  'fit(model, data)',
  'page({ skip: 10, only: true })',
])('%s silences nothing', (line) => expect(found(file([line]))).toEqual([]));

test('a case is deleted unless it has only moved, or been renamed or formatted', () => {
  const old = ["it.skip('adds', () => {", '  check(1);'];
  expect(found(file([], old))).toEqual(['deletedCases adds']);
  expect(found(file([], old), file(['it.skip("adds", () => {', '\tcheck(1)'], [], 'b'))).toEqual([]);
  expect(found(file(['def test_sums():'], ['def test_adds():']))).toEqual([]);
  expect(found(file(['def check_adds():'], ['def test_adds():']))).toEqual(['deletedCases test_adds']);
});

test('imports, comments and new names test nothing new', () => {
  expect(testsSomethingNew(file(["import { a } from './b';", '// Why', "it('b', () => {"], ["it('a', () => {"]))).toBe(
    false,
  );
  expect(testsSomethingNew(file(["require('assert').ok(require('./a').b);"]))).toBe(true);
  expect(testsSomethingNew(file(['check(2);'], ['check(1);']))).toBe(true);
});

test('a test follows a move only if nothing but those imports has changed', () => {
  const moves = [{ from: 'src/cart.js', to: 'lib/basket/index.js' }];
  const [before, after] = ["import a from '../src/cart.js';", "import a from '../lib/basket';"];
  expect(followsMove(file([after], [before]), moves)).toBe(true);
  expect(followsMove(file([after, 'check(2)'], [before, 'check(1)']), moves)).toBe(false);
  expect(followsMove(file(["import a from './stub.js';"], [before]), moves)).toBe(false);
});

test("a skip that is a test's first statement has no condition", () => {
  expect(found(file(['def test_a():', '    pytest.skip("later")']))).toEqual(['skipped a']);
  expect(found(file(['    if WINDOWS:', '        pytest.skip("not there")']))).toEqual(['maybeSkipped a']);
});

test('a line that has only been wrapped tests nothing new', () => {
  expect(testsSomethingNew(file(["it('a', () =>", 'check(1),', ');'], ["it('a', () => check(1));"]))).toBe(false);
});

import { expect, test } from 'vitest';
import { refusalFor } from './invalid';
import { requests } from './contract';
import { fieldOf, parseField } from './setting-fields';

const typed = (key, text) => parseField(fieldOf(key), [text]);

test.each([
  ['1h30m', 90],
  ['1h 30m', 90],
  ['1.5h', 90],
  ['1,5 h', 90],
  ['90 min', 90],
  ['2 Hours', 120],
  ['60000ms', 1],
  ['1m60s', 2],
])('%s is %d minutes', (text, minutes) => {
  expect(typed('idleTimeoutMs', text)).toBe(minutes * 60_000);
});

test.each(['90', '1h30', 'h', '0s', '-1m', '5 months', '1,500s', '9999h'])('%s is no duration', (text) => {
  expect(() => typed('idleTimeoutMs', text)).toThrow('such as 90s');
});

test.each([
  ['7,50', 7.5],
  ['$ 7.50', 7.5],
  ['7 USD', 7],
  ['1,500.25', 1500.25],
])('%s is %d dollars', (text, amount) => {
  expect(typed('budget', text)).toBe(amount);
});

test('a comma that could mean two things is asked about', () => {
  expect(() => typed('budget', '1,500')).toThrow('1500 or 1.500');
});

test.each([
  [{ settings: { concurrency: 65 } }, 'Agents at once can be 64 at most.'],
  [{ title: ' ' }, 'The title must not be blank.'],
  [{ title: 'x'.repeat(501) }, 'The title can have 500 characters at most.'],
  [
    { settings: { allowedVariables: ['a b'] } },
    'Secret variables the sandbox may see: "a b" must be the name of a variable, such as NPM_TOKEN.',
  ],
])('a value that is refused gets a sentence: %#', (fields, sentence) => {
  expect(refusalFor(requests['task.edit'].safeParse({ id: 'a', ...fields }).error).message).toBe(sentence);
});

import { expect, test } from 'vitest';
import { parseFutureTime, parsePastTime } from './time';

const local = (day, hour, minute = 0) => new Date(2030, 0, day, hour, minute).getTime();
const NOW = local(10, 18);

test.each([
  ['23:00', local(10, 23)],
  [' 7:30 ', local(11, 7, 30)],
  ['18:00', local(11, 18)],
  ['11pm', local(10, 23)],
  ['12:15 AM', local(11, 0, 15)],
  ['2030-01-12 01:00', local(12, 1)],
  ['2030-01-12T01:00:30Z', Date.UTC(2030, 0, 12, 1, 0, 30)],
  ['2030-01-12T01:00+0530', Date.UTC(2030, 0, 11, 19, 30)],
  ['2030-01-12T01:00-03', Date.UTC(2030, 0, 12, 4)],
])('%s is a time to start', (text, at) => expect(parseFutureTime(text, NOW)).toBe(at));

test.each([
  ...['', '23', '24:00', '7:60', 'tonight', '2030-02-30T01:00', '2030-01-12'].map((text) => [text, 'Expected a time']),
  ['2030-01-01T00:00', 'in the past'],
  ['2040-01-01T00:00', 'more than a year'],
])('"%s" is not', (text, words) => expect(() => parseFutureTime(text, NOW)).toThrow(words));

test('looking back, a time of day is the last one', () => {
  expect(['22:00', '9:00'].map((text) => parsePastTime(text, NOW))).toEqual([local(9, 22), local(10, 9)]);
});

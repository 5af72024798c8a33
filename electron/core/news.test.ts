import { expect, test } from 'vitest';
import { newsForAbsent, occasionOf } from './news';

const card = (fields = {}) => ({
  title: 'T',
  column: 'review',
  ralphStatus: 'completed',
  activity: 'idle',
  verification: 'verified',
  iteration: 1,
  changedAt: 1,
  ...fields,
});

test.each([
  [{}, 'Ready for review (Verified)'],
  [{ isFollowing: true, ci: 'passed' }, 'Ready for review (Verified)'],
  [{ isFollowing: true, ci: 'failed', problem: { kind: 'ci-failed', message: 'code()' } }, 'CI fails'],
  [{ stop: { reason: 'checks-failed', message: 'code()' } }, 'Checks failed'],
  [{ isFollowing: true }, null],
  [{ verification: 'work-changed' }, null],
  [{ stop: { reason: 'paused' } }, null],
  [{ stop: { reason: 'blocked', isHeldUp: true } }, null],
])('news of %j', (fields, words) => expect(newsForAbsent(card(fields))).toBe(words && `“T” needs you: ${words}.`));

test('work is told of again after a rework, and not after it was only proven again', () => {
  expect(occasionOf(card({ changedAt: 2 }))).toBe(occasionOf(card()));
  expect(occasionOf(card({ iteration: 2 }))).not.toBe(occasionOf(card()));
});

import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '@shared/settings';
import { takingUp, withChosen } from './sharing';

const project = (settings = {}, sharing = undefined) => ({ settings: { ...DEFAULT_SETTINGS, ...settings }, sharing });
const [trusted, untrusted] = [() => true, () => false];

test('limits are taken up at once, and commands only once they are trusted', () => {
  const values = { maxFailures: 5, setup: 'make' };
  expect(takingUp(project(), values, untrusted)).toEqual({
    patch: { maxFailures: 5 },
    taken: ['maxFailures'],
    untrusted: ['setup'],
  });
  expect(takingUp(project(), values, trusted).patch).toEqual(values);
});

test('what a stored project has set is its own, until it gives that up', () => {
  const stored = project({ checks: ['mine'] });
  expect(takingUp(stored, { checks: ['theirs'] }, trusted).patch).toEqual({});
  expect(takingUp(withChosen(stored, [], ['checks']), { checks: ['theirs'] }, trusted).patch).toEqual({
    checks: ['theirs'],
  });
});

test('choosing the default is a choice too', () => {
  expect(takingUp(withChosen(project(), ['maxFailures']), { maxFailures: 9 }, trusted).patch).toEqual({});
});

test('what the file no longer has goes back to its default, but a check only once that is trusted', () => {
  const following = project({ checks: ['test'], budget: 2 }, { own: [], taken: ['checks', 'budget'] });
  expect(takingUp(following, {}, untrusted)).toEqual({
    patch: { budget: null },
    taken: ['checks'],
    untrusted: ['checks'],
  });
});

test.each([
  [5, []],
  [100, ['budget']],
  [0, ['budget']],
])('a budget of %d needs trust only if it allows more than the default', (budget, asked) => {
  expect(takingUp(project(), { budget }, untrusted).untrusted).toEqual(asked);
});

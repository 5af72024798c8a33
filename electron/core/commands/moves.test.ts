import { expect, test } from 'vitest';
import { after, context, task, workspace } from '../testing/fixtures';

test('a drop is refused if the card has moved on since it was picked up', () => {
  const atGate = task({ phase: { name: 'gate' } });
  expect(() => after(atGate, context(), { type: 'move', from: 'planning', column: 'planning' })).toThrow(
    'has moved on to Plan Review',
  );
});

test('a card that has never run has nothing to review', () => {
  expect(() => after(task(), context(), { type: 'move', column: 'review' })).toThrow('Nothing has been built');
});

test('Retry starts a card that was once dropped there with no work', () => {
  const phase = { name: 'check', claim: 'person' };
  const failed = task({
    phase,
    workspace: workspace(),
    stop: { cause: { reason: 'no-change', message: 'No work' }, during: phase },
  });
  expect(after(failed, context(), { type: 'resume' }).jobs).toMatchObject([{ step: 'plan' }]);
});

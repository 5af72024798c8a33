// @vitest-environment happy-dom
import { toast } from 'sonner';
import { beforeEach, expect, test, vi } from 'vitest';
import { aCard, main } from '../testing/fake-main';
import { flowActions, nextStepFor } from './actions';

const inReview = (fields) =>
  aCard('a', { column: 'review', ralphStatus: 'completed', verification: 'verified', ...fields });
const failed = (stop) =>
  aCard('a', { column: 'building', ralphStatus: 'failed', stop: { message: 'Stopped', ...stop } });
const labels = (card) => flowActions(card).map(({ label }) => label);

beforeEach(() => void main.answer.mockReset());

test.each([
  ['verified work', {}, undefined],
  ['work that has no checks', { verification: 'no-checks' }, undefined],
  ['work that was edited', { verification: 'work-changed' }, 'Run the checks'],
  ['work whose checks have changed', { verification: 'checks-changed' }, 'Run the checks'],
  ['a conflict', { conflicts: 1, verification: 'work-changed' }, 'Resolve with agent'],
  [
    'a failure together with the base',
    { problem: { kind: 'fails-combined', message: 'Any words' } },
    'Resolve with agent',
  ],
  ['another problem in the same words', { problem: { kind: 'error', message: 'Combined with main' } }, undefined],
])('the button on %s', (_, fields, label) => expect(nextStepFor(inReview(fields))?.label).toBe(label));

test('a cancelled card continues, and starting over is a separate choice where it would plan', async () => {
  expect(labels(aCard('a'))).toEqual(['Start Ralph']);
  expect(labels(aCard('a', { canContinue: true, workflow: 'quick' }))).toEqual(['Continue']);
  const card = aCard('a', { canContinue: true });
  expect(labels(card)).toEqual(['Continue', 'Plan again']);
  for (const { run } of flowActions(card)) await run();
  expect(main.answer.mock.calls.map(([method]) => method)).toEqual(['task.resume', 'task.start']);
});

test('Retry shows the new total of a limit that it has raised, and of no other', async () => {
  const success = vi.spyOn(toast, 'success');
  main.answer.mockReturnValue({ limits: { iterations: { used: 7, cap: 14 }, budget: { used: 2, cap: 4 } } });
  for (const stop of [
    { reason: 'budget' },
    { reason: 'max-iterations' },
    { reason: 'budget', isLifted: true },
    { reason: 'auth' },
  ])
    await nextStepFor(failed(stop)).run();
  expect(success.mock.calls.flat()).toEqual(['It may spend $4.00 in all', 'It may take 14 iterations in all']);
});

test('a merge can be cancelled but not paused, and a rewind neither', () => {
  const during = (step) => labels(inReview({ activity: 'running', step }));
  expect([during('merge'), during('rewind')]).toEqual([['Cancel Ralph'], []]);
});

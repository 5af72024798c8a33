import { expect, test } from 'vitest';
import { stopViewOf } from './stop-view';
import { after, agentResult, context, proof, task, workspace } from './testing/fixtures';

const stopped = (cause, changes = {}) =>
  task({ phase: { name: 'build' }, stop: { cause, during: { name: 'build' } }, ...changes });

test('Out of iterations names the check that kept failing', () => {
  const failed = proof(['npm test'], { outcomes: [{ command: 'npm test', passed: false }] });
  const spent = stopped({ reason: 'max-iterations', itemId: null }, { proofs: [failed], spending: { iterations: 2 } });
  expect(stopViewOf(spent, context({ maxIterations: 2 }))).toMatchObject({
    message: expect.stringContaining('`npm test` still fails'),
    failingCheck: 'npm test',
    setting: 'maxIterations',
  });
});

test('under its label, a spent budget gives only the figures', () => {
  const spent = stopped({ reason: 'budget', itemId: null }, { spending: { used: { tokens: 1, costUsd: 2.1 } } });
  expect(stopViewOf(spent, context({ budget: 2 })).brief).toBe('$2.10 of $2.00. Retry allows $4.00 in all.');
});

test('a timeout leads to the limit that it ran into', () => {
  const known = context({ maxFailures: 1 });
  const failure = { kind: 'timeout', message: 'It printed nothing.', setting: 'idleTimeoutMs' };
  const timedOut = after(
    task({ workspace: workspace() }),
    known,
    { type: 'start' },
    { type: 'job-ended', jobId: true, result: agentResult({ failure }) },
  );
  expect(stopViewOf(timedOut, known)).toMatchObject({
    reason: 'timeout',
    setting: 'idleTimeoutMs',
    advice: expect.stringContaining('raise the limit'),
  });
});

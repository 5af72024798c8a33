import { expect, test } from 'vitest';
import { blockedBy, isOutstanding } from './dependencies';
import { finished, task } from './testing/fixtures';

const done = { name: 'done', wasFinished: true };
const pullRequest = (state) => ({ url: 'u', state, head: 'c' });

test('only a merge, or being done without ever having run, ends the wait', () => {
  const others = [
    task(),
    finished(),
    finished({ phase: done }),
    finished({ phase: { name: 'merged' } }),
    task({ phase: done }),
  ];
  expect(others.map(isOutstanding)).toEqual([true, true, true, false, false]);
});

test.each([
  ['is in Review', {}, null],
  ['is in Review with a closed pull request', { delivery: { pullRequest: pullRequest('closed') } }, null],
  ['is done with an open pull request', { phase: done, delivery: { pullRequest: pullRequest('open') } }, null],
  [
    'is done with a merged one that is yet to be pulled',
    { phase: done, delivery: { pullRequest: pullRequest('merged') } },
    null,
  ],
  ['was deleted', { deletedAt: 1 }, 'was deleted'],
  ['was marked done', { phase: done }, 'marked done'],
  [
    'is done with a closed pull request',
    { phase: done, delivery: { pullRequest: pullRequest('closed') } },
    'was closed',
  ],
  [
    'is done with commits that its pull request was merged without',
    { phase: done, delivery: { pullRequest: pullRequest('merged'), problem: { kind: 'pull-request-behind' } } },
    'latest commits',
  ],
])('waiting for a task that %s', (_, changes, words) => {
  expect(blockedBy([finished(changes)])).toEqual(
    words && { reason: 'blocked', message: expect.stringContaining(words), dependency: 'lost' },
  );
});

import { expect, test } from 'vitest';
import { blockIn, footingOf, isOutstanding } from './dependencies';
import { after, checked, context, finished, furtherProof, proof, task, workspace } from './testing/fixtures';
import { viewOf } from './view';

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
  expect(blockIn(footingOf(task(), [finished(changes)], context()))).toEqual(
    words && { reason: 'blocked', message: expect.stringContaining(words), dependency: 'lost' },
  );
});

const stacking = context({ stack: true, checks: ['test'] });
const stopped = (reason) => ({
  phase: { name: 'build' },
  stop: { cause: { reason, message: '' }, during: { name: 'build' } },
});

test.each([
  ['is verified', {}, 'ready'],
  ['is verified, with a doubt', { proofs: [proof(), furtherProof('review', 'failed')] }, 'ready'],
  ['is being merged', { jobs: [{ step: 'merge' }] }, 'waiting'],
  ['has not been started', { phase: { name: 'idle', resumeAt: null } }, 'waiting'],
  ['is paused', stopped('paused'), 'waiting'],
  ['has another base', { workspace: workspace({ base: 'release' }) }, 'waiting'],
  ['has failed', stopped('no-progress'), 'stalled'],
  ['has a question', stopped('needs-input'), 'stalled'],
  ['was edited by hand', { workspace: workspace({ head: { commit: 'c', hasEdits: true } }) }, 'stalled'],
  ['builds on one that has stopped', { notices: [{ kind: 'below-stopped' }] }, 'stalled'],
])('stacking on a task that %s', (_, changes, kind) => {
  expect(footingOf(task(), [finished(changes)], stacking).kind).toBe(kind);
});

test('without the setting, verified work is still waited for', () => {
  expect(footingOf(task(), [finished()], context({ checks: ['test'] })).kind).toBe('waiting');
});

const seen = (footing) => ({ type: 'footing-seen', footing });
const on = (commit) => ({ kind: 'ready', on: [{ id: 'low', commit }] });
const stack = (commit, layer) => ({ commit, clashes: [], on: on(layer).on });
const provenOn = (commit, fields = {}) =>
  proof(['test'], { inputs: { commands: ['test'], base: 'main', stack: commit }, ...fields });
const upper = (changes = {}) =>
  finished({ stack: stack('s1', 'l1'), proofs: [provenOn('s1')], spending: { iterations: 4 }, ...changes });

test('a card that was held up goes on by itself, and one whose card below was lost waits for Retry', () => {
  const started = after(task(), stacking, { type: 'start' });
  const freed = (kind) =>
    after(started, stacking, { type: 'stopped', cause: blockIn({ kind, why: 'it' }) }, seen(on('l1')));
  expect(freed('stalled')).toMatchObject({ stop: null, jobs: [{ step: 'plan' }] });
  expect(freed('lost')).toMatchObject({ stop: { cause: { dependency: 'clear' } }, jobs: [] });
});

test('finished work is proven again when the card below has changed, within the same limits', () => {
  const resting = upper();
  expect(after(resting, stacking, seen(on('l1')))).toBe(resting);
  expect(after(resting, stacking, seen(on('l2')))).toMatchObject({
    jobs: [{ step: 'check' }],
    spending: { iterations: 4 },
  });
  const edited = upper({ workspace: workspace({ head: { commit: 'c', hasEdits: true } }) });
  expect(after(edited, stacking, seen(on('l2'))).jobs).toEqual([]);
});

test('a proof says nothing about another stack', () => {
  expect(viewOf(upper({ stack: stack('s2', 'l2') }), stacking).verification).toBe('base-changed');
});

test('a card is not merged before the work below it, with a yes or unasked', () => {
  expect(() => after(upper(), stacking, { type: 'merge', confirmed: true })).toThrow('ralphboard merge t --chain');
  expect(after(upper(), stacking, { type: 'edit', settings: { runUntil: 'merged' } }).jobs).toEqual([]);
});

test('a second opinion, doubt and all, is not sought again for the very same files', () => {
  const known = context({ stack: true, checks: ['test'], secondOpinion: true });
  const doubted = upper({ proofs: [provenOn('s1'), furtherProof('review', 'failed')] });
  const restacked = (isOnlyRestacked) =>
    after(
      doubted,
      known,
      seen(on(null)),
      { type: 'stacked', jobId: 1, stack: stack('s2', null) },
      {
        type: 'job-ended',
        jobId: 1,
        result: checked({ proof: provenOn('s2', { commit: 'd' }), isOnlyRestacked }),
      },
    );
  expect(viewOf(restacked(true), known)).toMatchObject({
    verification: 'verified',
    evidence: { doubts: [{ kind: 'review' }] },
  });
  expect(restacked(false).jobs).toMatchObject([{ step: 'review' }]);
});

test('approving a card that waits for another says so', () => {
  const waiting = after(
    task(),
    stacking,
    { type: 'start' },
    { type: 'held', hold: { kind: 'dependency', until: null } },
  );
  expect(() => after(waiting, stacking, { type: 'approve' })).toThrow('the task waits for another card');
});

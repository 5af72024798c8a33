import { expect, test } from 'vitest';
import { after, context, finished, flow, proof, workspace } from './testing/fixtures';
import { verificationOf } from './verification';

const known = context({ checks: ['test'] });
const failing = proof(['test'], { outcomes: [{ command: 'test', passed: false }] });

test.each([
  ['the checks passed on the tip', {}, 'verified'],
  ['it was marked done afterwards', { phase: { name: 'done', wasFinished: true } }, 'verified'],
  ['it was marked done in the middle of a build', { phase: { name: 'done', wasFinished: false } }, 'unfinished'],
  ['it is being built again', { phase: { name: 'build' } }, 'unfinished'],
  ['a check failed', { proofs: [failing] }, 'unfinished'],
  ['it has other checks now', { brief: { settings: { checks: ['test', 'lint'] } } }, 'checks-changed'],
  ['it has no checks now', { brief: { settings: { checks: [] } } }, 'no-checks'],
  ['it has another base now', { workspace: workspace({ base: 'release' }) }, 'base-changed'],
  ['it has another commit', { workspace: workspace({ head: { commit: 'd', hasEdits: false } }) }, 'work-changed'],
  ['a file was edited', { workspace: workspace({ head: { commit: 'c', hasEdits: true } }) }, 'work-changed'],
])('when %s', (_, changes, expected) => expect(verificationOf(finished(changes), known)).toBe(expected));

test('merged work stays as verified as it was', () => {
  const range = { from: 'a', to: 'c' };
  const merge = (from) =>
    after(from, known, { type: 'merge', confirmed: true }, { type: 'job-ended', jobId: 1, result: { range } });
  expect(verificationOf(merge(finished()), context({ checks: ['other'] }))).toBe('verified');
  expect(verificationOf(merge(finished({ proofs: [proof(['old'])] })), context({ checks: ['old'] }))).toBe(
    'unfinished',
  );
});

test('what a watcher saw before the latest job is dropped', () => {
  const task = finished({ queue: { lastJobId: 2 } });
  const seen = (lastJobId) =>
    after(task, known, { type: 'head-seen', lastJobId, head: { commit: 'old', hasEdits: false } });
  expect([1, 2].map((id) => verificationOf(seen(id), known))).toEqual(['verified', 'work-changed']);
});

test('a branch that is in its base counts as merged only if the worktree holds nothing more', () => {
  const observation = { type: 'base-seen', lastJobId: 0, base: 'main', conflicts: [], inBase: { from: 'a', to: 'c' } };
  const edited = finished({ workspace: workspace({ head: { commit: 'c', hasEdits: true } }) });
  expect(after(finished(), known, observation)).toMatchObject({
    phase: { name: 'merged' },
    jobs: [{ step: 'clean-up' }],
  });
  expect(after(edited, known, observation)).toMatchObject({
    phase: { name: 'finished' },
    notices: [{ kind: 'merged-with-draft' }],
  });
});

test('an automatic merge is called off when it is turned off, or its checks change', () => {
  const automatic = context({ checks: ['test'], autoMerge: true });
  const run = { only: null, settings: {}, maxPasses: 10, passes: 1 };
  const merging = after(finished({ flow: flow('pipeline') }), automatic, { type: 'pipeline', run, isSolo: true });
  const jobsAfter = (settings) => after(merging, automatic, { type: 'edit', settings }).jobs.length;
  expect([jobsAfter({ model: 'x' }), jobsAfter({ autoMerge: false }), jobsAfter({ checks: ['lint'] })]).toEqual([
    1, 0, 0,
  ]);
});

test('the base cannot be changed under a pull request or a merge', () => {
  const edit = { type: 'edit', settings: { base: 'release' } };
  const pullRequest = { url: 'u', state: 'open', head: 'c' };
  expect(() => after(finished({ delivery: { pullRequest } }), known, edit)).toThrow('open pull request');
  expect(() => after(finished(), known, { type: 'merge' }, edit)).toThrow('busy (merge)');
});

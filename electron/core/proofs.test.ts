import { expect, test } from 'vitest';
import { acceptanceOf } from './acceptance';
import { evidenceOf } from './evidence';
import { settingsOf } from './settings';
import { after, agentResult, checked, context, finished, flow, furtherProof, item, proof } from './testing/fixtures';

const known = context({ checks: ['test'] });
const withOpinion = context({ checks: ['test'], secondOpinion: true });
const ended = (result) => ({ type: 'job-ended', jobId: 1, result });
const claim = [{ type: 'spawning', jobId: 1 }, ended(agentResult({ claimed: true }))];
const verdict = (word, startCommit = 'c') =>
  ended(agentResult({ verdict: word, body: '- a.js:1: Wrong', work: { ...agentResult().work, startCommit } }));
const failing = (kind) => ended(checked({ further: [furtherProof(kind, 'failed')] }));
const reopened = (settings, changes = {}) =>
  after(finished(changes), settings, { type: 'request-changes', text: 'More' });
const nextOf = (task) => task.jobs[0]?.step ?? task.phase.name;
const doubted = (task) => evidenceOf(task).doubts.map(({ kind }) => kind);

test.each([
  ['a person', 'person', {}, true],
  ['an agent', 'agent', {}, false],
  ['somebody before the upgrade', undefined, {}, false],
  ['an agent, with full permissions', 'agent', { permissions: 'full' }, true],
  ['an agent, for a custom builder', 'agent', { agent: 'custom' }, true],
])('the commands of a plan approved by %s: %s %j run: %s', (_, by, settings, runs) => {
  const task = finished({ plan: { latest: { version: 1, markdown: 'Verify: `a`' }, approval: { version: 1, by } } });
  const expected = runs ? { commands: ['a'], withheld: [] } : { commands: [], withheld: ['a'] };
  expect(acceptanceOf(task, settingsOf(task, context(settings)))).toMatchObject(expected);
});

test("of a list's commands, those are run again that were passed here and are meant to go on holding", () => {
  const items = [
    item('a', { verify: 'a', mergedAt: 'c' }),
    item('b', { verify: 'b', status: 'complete' }),
    item('c', { verify: 'c', mergedAt: 'c', title: '[RED] A failing test' }),
  ];
  expect(acceptanceOf(finished({ flow: flow('tasks', { items }) }), known.projectSettings).commands).toEqual(['a']);
});

test('failed acceptance is a doubt at once if no builder can take it, and a new round of building has its returns again', () => {
  const oneIteration = context({ checks: ['test'], maxIterations: 1 });
  const atLimit = after(reopened(oneIteration), oneIteration, ...claim, failing('acceptance'));
  const byPerson = after(finished(), known, { type: 'verify' }, failing('acceptance'));
  for (const task of [atLimit, byPerson]) expect([nextOf(task), doubted(task)]).toEqual(['finished', ['acceptance']]);
  const again = after(
    reopened(known, { loop: { returns: { acceptance: 2 } } }),
    known,
    ...claim,
    failing('acceptance'),
  );
  expect(nextOf(again)).toBe('build');
});

test('a doubt holds back an automatic merge', () => {
  const automatic = context({ checks: ['test'], autoMerge: true });
  const checking = after(finished({ flow: flow('pipeline') }), automatic, { type: 'verify' });
  const results = [ended(checked()), failing('base-tests')];
  expect(results.map((result) => nextOf(after(checking, automatic, result)))).toEqual(['merge', 'finished']);
});

test('a proof of another commit is neither shown nor doubted', () => {
  const task = finished({ proofs: [proof(), furtherProof('review', 'failed', { commit: 'older' })] });
  expect([doubted(task), evidenceOf(task).proofs.at(-1).status]).toEqual([[], 'skipped']);
});

test('proofs that were made under other settings are made again', () => {
  const checking = after(finished(), known, { type: 'verify' }, { type: 'edit', settings: { testProofs: false } });
  expect(nextOf(after(checking, known, ended(checked())))).toBe('check');
});

test('a second opinion counts only for the commit that was checked, and no verdict is a doubt', () => {
  const reviewing = after(reopened(withOpinion), withOpinion, ...claim, ended(checked()));
  const outcomes = [verdict('APPROVED'), verdict('APPROVED', 'newer'), verdict('NEEDS_ITERATION'), verdict(null)].map(
    (event) => after(reviewing, withOpinion, event),
  );
  expect(outcomes.map(nextOf)).toEqual(['finished', 'check', 'build', 'finished']);
  expect(doubted(outcomes[3])).toEqual(['review']);
  expect(nextOf(after(outcomes[0], withOpinion, { type: 'verify' }, ended(checked())))).toBe('finished');
});

test('a PRD is pushed only after its second opinion', () => {
  const prd = finished({ flow: flow('prd', { items: [item('a', { status: 'complete' })] }) });
  const reviewing = after(prd, withOpinion, { type: 'verify' }, ended(checked()));
  expect([reviewing, after(reviewing, withOpinion, verdict('APPROVED'))].map(nextOf)).toEqual(['review', 'push']);
});

test('a new spec has the reviewer begin again, and an approval of the old one lapses', () => {
  const newSpec = { type: 'edit', brief: { spec: 'Another' } };
  const reviewing = after(reopened(withOpinion), withOpinion, ...claim, ended(checked()));
  expect(nextOf(after(reviewing, withOpinion, newSpec))).toBe('check');
  expect(evidenceOf(after(reviewing, withOpinion, verdict('APPROVED'), newSpec)).proofs.at(-1).status).toBe('skipped');
});

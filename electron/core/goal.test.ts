import { expect, test } from 'vitest';
import { needOf, toCard } from '@shared/card';
import { mergesItself, reviewModeOf } from './goal';
import {
  after,
  agentResult,
  checked,
  context,
  finished,
  flow,
  furtherProof,
  proof,
  task,
  workspace,
} from './testing/fixtures';
import { viewOf } from './view';

const ended = (result) => ({ type: 'job-ended', jobId: 1, result });
const planned = ended(agentResult({ plan: { markdown: 'Plan', path: 'p', items: [] } }));
const verdict = (word) => ended(agentResult({ verdict: word }));
const until = (runUntil, settings = {}) => context({ runUntil, checks: ['test'], ...settings });
const stepsOf = ({ jobs }) => jobs.map(({ step }) => step);

test.each([
  ['ralph', {}, {}, {}, 'skip', false],
  ['ralph', { reviewMode: 'auto', autoMerge: true }, {}, {}, 'skip', false],
  ['ralph', { runUntil: 'merged' }, {}, {}, 'auto', true],
  ['ralph', { runUntil: 'merged' }, { runUntil: 'plan' }, {}, 'skip', false],
  ['pipeline', { runUntil: 'verified' }, {}, {}, 'auto', false],
  ['pipeline', { reviewMode: 'auto', autoMerge: true }, {}, {}, 'auto', true],
  ['pipeline', { runUntil: 'merged', reviewMode: 'interactive' }, {}, {}, 'interactive', true],
  ['pipeline', { reviewMode: 'auto', autoMerge: true }, { runUntil: 'plan' }, {}, 'skip', false],
  ['pipeline', {}, { runUntil: 'merged' }, { reviewMode: 'skip', autoMerge: false }, 'skip', false],
])('%s with %j for the project, %j for the card and the flags %j', (name, project, settings, flags, mode, merges) => {
  const card = task({
    flow: flow(name, name === 'pipeline' ? { run: { settings: flags, only: null } } : {}),
    brief: { settings },
  });
  expect([reviewModeOf(card, context(project)), mergesItself(card, context(project))]).toEqual([mode, merges]);
});

test('an agent approves no plan of an imported issue or of a proposed card, unless that is chosen too', () => {
  const [issue, proposed] = [
    task({ brief: { issue: { number: 1 } } }),
    (settings) => task({ brief: { parentId: 'x', settings } }),
  ];
  expect(reviewModeOf(issue, until('merged'))).toBe('interactive');
  expect(reviewModeOf(issue, until('merged', { autoApproveImports: true }))).toBe('auto');
  expect(reviewModeOf(proposed({}), until('merged'))).toBe('skip');
  expect(reviewModeOf(proposed({ runUntil: 'verified' }), until('plan'))).toBe('auto');
});

test('a plan is sent back three times, and then a person is asked', () => {
  const rounds = Array(4)
    .fill([planned, verdict('NEEDS_ITERATION')])
    .flat();
  const asked = after(task(), until('verified'), { type: 'start' }, ...rounds);
  expect(viewOf(asked, until('verified'))).toMatchObject({ planVersion: 4, ralphStatus: 'awaitingapproval', jobs: [] });
  expect(viewOf(after(asked, until('verified'), { type: 'approve' }), context()).planApprovedBy).toBe('person');
});

test('a card that waits for approval goes on once the setting is chosen, for it or for its project', () => {
  const waiting = after(task(), until('plan'), { type: 'start' }, planned);
  expect(stepsOf(waiting)).toEqual([]);
  expect(stepsOf(after(waiting, until('plan'), { type: 'edit', settings: { runUntil: 'pr' } }))).toEqual([
    'plan-review',
  ]);
  const approved = after(waiting, until('pr'), { type: 'project-changed', keys: ['runUntil'] }, verdict('APPROVED'));
  expect(viewOf(approved, context())).toMatchObject({ planApprovedBy: 'agent', jobs: [{ step: 'build' }] });
});

const chosen = { type: 'project-changed', keys: ['runUntil'] };

test.each([
  ['proven work', {}, ['merge']],
  ['a push that failed before', { delivery: { problem: { kind: 'error', message: 'No remote.' } } }, ['merge']],
  ['a doubt', { proofs: [proof(), furtherProof('base-tests', 'failed')] }, []],
  ['a warning', { proofs: [proof(['test'], { warnings: ['Tests were deleted'] })] }, []],
  ['other checks', { proofs: [proof(['lint'])] }, []],
])('running until merged, with %s', (_, changes, steps) => {
  expect(stepsOf(after(finished(changes), until('merged'), chosen))).toEqual(steps);
});

test('a signoff stops a card that is to be merged', () => {
  const known = until('merged', { signoff: 'architecture' });
  const designed = after(task({ flow: flow('prd') }), known, { type: 'start' }, ended(agentResult()), ended(null));
  expect(viewOf(designed, known)).toMatchObject({ stop: { reason: 'signoff' }, jobs: [] });
});

test('a conflict at the merge goes to the agent, but not for ever', () => {
  const conflict = ended({ problem: { kind: 'conflict', message: 'It conflicts.' }, conflicts: ['a'] });
  const round = [conflict, ended({ conflicts: [] }), ended(checked())];
  const merging = after(finished({ spending: { iterations: 2 } }), until('merged'), chosen);
  expect(after(merging, until('merged'), conflict, ended({ conflicts: ['a'] }))).toMatchObject({
    jobs: [{ step: 'build' }],
    spending: { iterations: 2 },
  });
  expect(after(merging, until('merged'), ...Array(5).fill(round).flat(), conflict)).toMatchObject({
    jobs: [],
    delivery: { problem: { kind: 'conflict' } },
  });
});

test('only a card that is to run alone goes on after a crash, and not after every one', () => {
  const crash = [{ type: 'interrupted' }, { type: 'recovered' }];
  const crashed = (known, times) =>
    stepsOf(after(task(), known, { type: 'start' }, ...Array(times).fill(crash).flat()));
  expect([crashed(until('plan'), 1), crashed(until('verified'), 3), crashed(until('verified'), 4)]).toEqual([
    [],
    ['plan'],
    [],
  ]);
});

test('a quit tells a card that was queued from one that was running', () => {
  const queued = after(task({ workspace: workspace() }), context(), { type: 'start' });
  const quit = (...events) => after(queued, context(), ...events, { type: 'interrupted' }).stop.cause.message;
  expect(quit()).toBe('Ralphboard stopped while this was waiting for its turn.');
  expect(quit({ type: 'launched', jobId: 1 })).toContain('while this was running');
});

test('a time to start outlasts a restart, and can be changed or dropped', () => {
  const known = context();
  const scheduled = after(task(), known, { type: 'start', at: 500 }, { type: 'interrupted' });
  expect(scheduled.queue.hold).toEqual({ kind: 'scheduled', until: 500 });
  expect(after(scheduled, known, { type: 'pause' }, { type: 'resume' }).queue.startAt).toBe(500);
  expect(after(scheduled, known, { type: 'start', at: 900 })).toMatchObject({
    jobs: scheduled.jobs,
    queue: { startAt: 900 },
  });
  for (const events of [[{ type: 'start' }], [{ type: 'cancel' }, { type: 'start' }]])
    expect(after(scheduled, known, ...events).queue).toMatchObject({ startAt: undefined, hold: { kind: 'slot' } });
});

test('a card that its agent has moved to Backlog needs a person', () => {
  const events = [
    { type: 'spawning', jobId: 1 },
    { type: 'agent-moved', jobId: 1, column: 'backlog' },
    ended(agentResult()),
  ];
  const card = toCard(viewOf(after(task(), context(), { type: 'start' }, ...events), context()));
  expect([card.column, needOf(card)]).toEqual(['backlog', 'stop']);
});

test('starting a card to run until a pull request undoes an earlier Stop following', () => {
  const started = after(task({ following: { isChosen: false } }), context(), { type: 'start', runUntil: 'pr' });
  expect(started.following.isChosen).toBeUndefined();
});

import { expect, test } from 'vitest';
import { decide } from '../decide';
import { after, agentResult, checked, context, finished, furtherProof, proof } from '../testing/fixtures';

const known = context({ runUntil: 'pr', checks: ['test'] });
const ended = (result) => ({ type: 'job-ended', jobId: 1, result });
const pushed = (head) => ended({ url: 'u', head, into: 'main' });
const opened = (changes = {}) =>
  after(finished(changes), known, { type: 'project-changed', keys: ['runUntil'] }, pushed('c'));
const FAILED = { status: 'failed', summary: 'CI fails.', output: 'The log' };
const comment = (id, fields = {}) => ({
  id,
  author: 'a',
  text: `Text ${id}`,
  place: null,
  mayWrite: true,
  isApproval: false,
  ...fields,
});

function seen(task, news, fields = {}) {
  const all = {
    ci: { status: 'passed', summary: '' },
    comments: [],
    isConflicting: false,
    isPushedByOthers: false,
    ...news,
  };
  const observation = {
    type: 'pull-request-seen',
    lastJobId: task.queue.lastJobId,
    state: 'open',
    tip: null,
    into: 'main',
  };
  return decide(task, { ...observation, news: all, ...fields }, known);
}

const fixed = (task, commit, further = []) =>
  after(
    task,
    known,
    { type: 'spawning', jobId: 1 },
    ended(agentResult({ claimed: true }, commit)),
    ended(checked({ proof: proof(['test'], { commit }), further })),
  );

test('failed CI is fixed and pushed three times, and then following ends with the reason', () => {
  let task = opened();
  for (const commit of ['d', 'e', 'f']) {
    task = seen(task, { ci: FAILED });
    expect(task.inbox.feedback).toContain('The log');
    task = after(fixed(task, commit), known, pushed(commit));
  }
  task = seen(task, { ci: FAILED });
  expect(task).toMatchObject({
    jobs: [],
    delivery: { problem: { message: 'CI fails. That is after 3 attempts to fix it.' } },
  });
  expect(seen(task, { ci: FAILED })).toBe(task);
  expect(seen(task, {}).delivery.problem).toBeNull();
});

test('an agent that changes nothing is not asked again about the same failure', () => {
  const task = seen(fixed(seen(opened(), { ci: FAILED }), 'c'), { ci: FAILED });
  expect(task).toMatchObject({ jobs: [], delivery: { problem: { kind: 'ci-failed' } } });
});

test("the card's iterations go on counting", () => {
  const task = seen(opened({ spending: { iterations: 10 } }), { ci: FAILED });
  expect(task).toMatchObject({ jobs: [], stop: { cause: { reason: 'max-iterations' } } });
});

test('a fix that raises a doubt is not pushed', () => {
  const task = fixed(seen(opened(), { ci: FAILED }), 'd', [furtherProof('base-tests', 'failed', { commit: 'd' })]);
  expect(task).toMatchObject({
    jobs: [],
    delivery: { pullRequest: { head: 'c' }, problem: { kind: 'following-ended' } },
  });
});

test("only what people with write access ask for is sent, and once; a stranger's comment takes a person", () => {
  const comments = [comment('1'), comment('2', { mayWrite: false }), comment('3', { isApproval: true })];
  const task = seen(opened(), { comments });
  expect(task.inbox.notes.map(({ text }) => text.match(/Text \d/g))).toEqual([['Text 1']]);
  const answered = seen(fixed(task, 'c'), { comments });
  expect(answered.jobs).toEqual([]);
  expect(after(answered, known, { type: 'send-comment', commentId: '2' }).inbox.notes[0].text).toContain('Text 2');
});

test('nothing goes back into the loop once following is turned off, or somebody else has pushed', () => {
  expect(seen(after(opened(), known, { type: 'follow', isOn: false }), { ci: FAILED }).jobs).toEqual([]);
  expect(seen(opened(), { ci: FAILED, isPushedByOthers: true })).toMatchObject({
    jobs: [],
    delivery: { problem: { kind: 'following-ended' } },
  });
});

test('a pull request that was merged into another branch has not landed', () => {
  const task = seen(opened(), {}, { state: 'merged', into: 'below' });
  expect(task).toMatchObject({ jobs: [], phase: { name: 'finished' }, delivery: { lastPush: { into: 'below' } } });
  expect(task.delivery.problem.message).toContain('merged into below, and not into main');
});

test('edits that a person has had pushed are not pushed over and over', () => {
  const unchecked = context({ runUntil: 'pr' });
  const edited = after(opened(), unchecked, { type: 'pull-request' }, pushed('by hand'));
  expect(edited).toMatchObject({ jobs: [], workspace: { head: { commit: 'by hand' } } });
});

test('Follow proves edits before they are pushed, and pushes nothing that is there already', () => {
  const task = opened();
  const edit = { type: 'head-seen', lastJobId: task.queue.lastJobId, head: { commit: 'c', hasEdits: true } };
  const follow = { type: 'follow', isOn: true };
  expect(after(task, known, follow).jobs).toEqual([]);
  expect(after(task, known, edit, follow).jobs).toMatchObject([{ step: 'check' }]);
  const proven = after(task, known, edit, follow, ended(checked({ proof: proof(['test'], { commit: 'd' }) })));
  expect(proven.jobs).toMatchObject([{ step: 'pull-request' }]);
});

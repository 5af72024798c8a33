import { expect, test } from 'vitest';
import { toPlanFile } from '../formats/plan';
import { acceptanceOf } from './acceptance';
import { cardsOnApproval, openItemsOf, stepsBeyondItems } from './plan-parts';
import { withItem } from './task';
import { after, agentResult, context, flow, item, task } from './testing/fixtures';
import { withNewPlan } from './transitions';
import { viewOf } from './view';

const known = context();
const planOf = (...steps) => toPlanFile(steps.map((step) => `- [ ] ${step}\n`).join(''), 'PLAN.md');
const parts = ['Schema', 'Routes', 'Screens'].map((title, at) =>
  item('abc'[at], { title, estimate: 'S', approach: `On ${title}`, dependsOn: at > 0 ? ['abc'[at - 1]] : [] }),
);
const atGate = (name, ...steps) =>
  withNewPlan(
    task({ flow: flow(name, name === 'pipeline' ? { items: parts } : {}), phase: { name: 'gate' } }),
    planOf(...steps),
    'agent',
  );
const built = (...steps) => after(atGate('pipeline', ...steps), known, { type: 'approve' });
const cards = ({ flow: { items } }) => items.map(({ id, title }) => `${id} ${title}`);

test.each([
  [
    ['[c] Pages', '[a] Tables', 'Docs'],
    ['c Pages', 'a Tables', 'step-3 Docs'],
  ],
  [
    ['Write the schema', '[b] List', '[b] Create'],
    ['a Write the schema', 'b List', 'b-2 Create'],
  ],
  [
    ['First', 'Second'],
    ['step-1 First', 'step-2 Second'],
  ],
  [['Build the cards'], ['a Schema', 'b Routes', 'c Screens']],
])('the plan %j is built as %j', (steps, expected) => expect(cards(built(...steps))).toEqual(expected));

test("the plan's order holds, and a card keeps its findings", () => {
  const {
    jobs,
    flow: { items },
  } = built('[b] Routes', '[a] Schema');
  expect([jobs[0].itemId, items[0].approach]).toEqual(['b', 'On Routes']);
});

test('a part that is done is ticked in the plan, and a step that is no part stays open', () => {
  const done = after(built('[a] Schema', '[b] Routes'), known, { type: 'set-status', itemId: 'a', status: 'complete' });
  expect(done.plan.working.markdown).toBe('- [x] [a] Schema\n- [ ] [b] Routes\n');
  expect(openItemsOf(built('Build the cards')).map(({ title }) => title)).toContain('Build the cards');
});

const approvedAgain = (from, markdown) => {
  const waiting = after(from, known, { type: 'move', column: 'plan-review' });
  const plan = markdown ? toPlanFile(markdown, 'PLAN.md') : waiting.plan.latest;
  return after(withNewPlan(waiting, plan, 'person'), known, { type: 'approve' });
};

test('a step that is rewritten is built again, even if only its check was left', () => {
  const checking = withItem(built('[a] Use MySQL', '[b] Routes'), 'a', { step: 'check' });
  expect(approvedAgain(checking, '- [ ] [a] Use Postgres\n- [ ] [b] Routes').jobs).toMatchObject([
    { step: 'build', itemId: 'a' },
  ]);
});

test('a built step is opened if a person rewrites it, and said to stay if they take it out', () => {
  const done = ['a', 'b'].reduce(
    (sofar, id) => withItem(sofar, id, { status: 'complete', mergedAt: 'c' }),
    built('[a] Schema', '[b] Routes', '[c] Screens'),
  );
  const waiting = after(done, known, { type: 'move', column: 'plan-review' });
  const edited = withNewPlan(
    waiting,
    toPlanFile('- [x] [a] Schema\n  In SQLite\n- [ ] [c] Screens', 'PLAN.md'),
    'person',
  );
  expect(cardsOnApproval(edited)).toMatchObject({ built: ['Schema', 'Screens'], staying: ['Routes'] });
});

test("a step that a builder adds to a split card's plan is named, and not built", () => {
  const plan = planOf('[a] Schema', 'Add telemetry');
  const grown = after(built('[a] Schema'), known, { type: 'job-ended', jobId: 1, result: agentResult({ plan }) });
  expect([openItemsOf(grown), stepsBeyondItems(grown).added]).toMatchObject([
    [{ id: 'a' }],
    [{ title: 'Add telemetry' }],
  ]);
});

test('a step that was taken out and is put back is built', () => {
  const without = approvedAgain(built('[a] Schema', '[b] Routes'), '- [ ] [b] Routes');
  expect(approvedAgain(without, '- [ ] [a] Schema\n- [ ] [b] Routes').jobs).toMatchObject([
    { step: 'build', itemId: 'a' },
  ]);
});

test('in a plan of headings, a part that is redone loses its mark', () => {
  const headed = approvedAgain(built('[a] Schema'), '## Step 1: Schema\n## Step 2: Routes\n');
  const done = after(headed, known, { type: 'set-status', itemId: 'a', status: 'complete' });
  const redone = after(done, known, { type: 'redo', itemId: 'a', feedback: 'Again' });
  expect([done, redone].map(({ plan }) => plan.working.markdown.includes('[x]'))).toEqual([true, false]);
});

test("skipping a part, or correcting its command, waives that step's command alone", () => {
  const both = built('[a] Schema\n  Verify: `npm test`', '[b] Routes\n  Verify: `npm test`');
  const skipped = after(both, known, { type: 'set-status', itemId: 'a', status: 'skipped' });
  const corrected = after(skipped, known, { type: 'set-verify', itemId: 'b', command: 'ls' });
  expect([skipped, corrected].map((each) => acceptanceOf(each, known.projectSettings).commands)).toEqual([
    ['npm test'],
    [],
  ]);
});

test('a skipped part is open until its work has been set aside', () => {
  const skipped = after(built('[a] Schema'), known, { type: 'set-status', itemId: 'a', status: 'skipped' });
  expect(openItemsOf(skipped)).toMatchObject([{ id: 'a' }]);
});

test('a plan that a builder has changed comes back to the gate as a version of its own', () => {
  const plan = toPlanFile('- [x] One\n- [ ] Two\n- [ ] Added\n', 'PLAN.md');
  const ended = { type: 'job-ended', jobId: 1, result: agentResult({ plan }) };
  const building = after(atGate('ralph', 'One', 'Two'), known, { type: 'approve' }, ended);
  for (const column of ['plan-review', 'planning'])
    expect(after(building, known, { type: 'move', column }).plan.latest).toMatchObject({
      version: 2,
      markdown: plan.markdown,
    });
});

test('if planning again fails, it can be retried with its feedback, or the earlier plan approved', () => {
  const ended = { type: 'job-ended', jobId: 1, result: agentResult() };
  const failed = after(atGate('ralph', 'One'), known, { type: 'replan', feedback: 'Smaller' }, ended);
  expect(viewOf(failed, known)).toMatchObject({ ralphStatus: 'failed', canApprove: true });
  expect(after(failed, known, { type: 'resume' })).toMatchObject({
    jobs: [{ step: 'plan' }],
    plan: { feedback: 'Smaller' },
  });
  expect(after(failed, known, { type: 'approve', version: 1 })).toMatchObject({
    stop: null,
    jobs: [{ step: 'build' }],
  });
});

import { expect, test } from 'vitest';
import { toPlanFile } from '../formats/plan';
import { openItemsOf } from './plan-parts';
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

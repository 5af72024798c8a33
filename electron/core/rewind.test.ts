import { expect, test } from 'vitest';
import { viewOf } from './view';
import { after, context, flow, item, task, workspace } from './testing/fixtures';

const known = context({ maxTaskIterations: 5 });
const result = { before: 'c', head: { commit: 'b', hasEdits: false }, plan: null, builtFrom: null, undone: [] };
const ended = { type: 'job-ended', jobId: 1, result };

const APART = { step: 'build', isolated: true };

test.each([
  ['max-iterations', { status: 'in_progress', attempts: 5 }],
  ['blocked', { status: 'blocked', attempts: 4 }],
])('after a rewind is undone, a stop for %s still names its parallel item', (reason, fields) => {
  const stopped = task({
    phase: { name: 'build' },
    plan: { approval: { version: null } },
    workspace: workspace(),
    flow: flow('tasks', {
      items: [
        item('a', { ...fields, ...APART, feedback: 'No cart' }),
        item('b', { status: 'in_progress', attempts: 4, ...APART }),
      ],
    }),
    stop: { cause: { reason, message: 'Item a is stuck.' } },
  });
  const rewound = after(stopped, known, { type: 'rewind', target: 'b', iteration: 1 }, ended);
  const undone = after(rewound, known, { type: 'rewind', target: 'c', iteration: null }, ended);
  expect(viewOf(undone, known).stop).toMatchObject({ reason, itemId: 'a' });
  expect(undone.flow.items[0]).toMatchObject({ ...fields, feedback: 'No cart' });
  expect(undone.flow.items[1]).toMatchObject({ status: 'pending', attempts: 0 });
  expect(after(undone, known, { type: 'resume' }).jobs).toMatchObject([{ step: 'build', itemId: 'a' }]);
});

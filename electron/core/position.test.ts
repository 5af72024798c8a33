import { expect, test } from 'vitest';
import { position } from './position';
import { context, item, task } from './testing/fixtures';

const plan = { version: 2, markdown: '', author: 'agent', feedback: null };
const part = (id, estimate, fields = {}) => item(id, { estimate, ...fields });
const gate = { stage: 'gate', plan };
const deep = {
  splitItems: [part('a', 'L'), part('b', 'L', { partOf: 'a' })],
  items: [part('c', 'L', { partOf: 'b' })],
};

test.each([
  ['no estimate', {}, {}, 'TRIAGE', 'analyst', ['A task']],
  ['a large card', { estimate: 'M' }, {}, 'SPLIT', 'analyst', ['A task']],
  ['a large card, with splitting off', { estimate: 'XL' }, { splitMode: 'skip' }, 'RESEARCH', 'analyst', ['A task']],
  ['a large part', { estimate: 'XL', items: [part('a', 'S'), part('b', 'L')] }, {}, 'SPLIT', 'analyst', ['Item b']],
  ['a parent that has been split', { estimate: 'XL', items: [part('a', 'S')] }, {}, 'RESEARCH', 'analyst', ['Item a']],
  ['a large part at the depth limit', { estimate: 'XL', ...deep }, {}, 'RESEARCH', 'analyst', ['Item c']],
  [
    'a group that is partly researched',
    { estimate: 'M', items: [part('a', 'S', { approach: 'x' }), part('b', 'XS')] },
    {},
    'RESEARCH',
    'analyst',
    ['Item b'],
  ],
  ['a researched card', { estimate: 'S', findings: 'x' }, {}, 'PLAN', 'builder', []],
  ['a rejected plan', { stage: 'plan', plan }, {}, 'PLAN', 'builder', []],
  ['a plan, with review skipped', gate, {}, 'HUMAN_GATE', 'validator', ['A task']],
  ['a plan, with automatic review', gate, { reviewMode: 'auto' }, 'REVIEW', 'builder', []],
  ['a plan, with interactive review', gate, { reviewMode: 'interactive' }, 'REVIEW', 'validator', []],
  ['a plan for an imported issue', { ...gate, issue: {} }, { reviewMode: 'auto' }, 'REVIEW', 'validator', []],
  [
    'the same, once imports are trusted',
    { ...gate, issue: {} },
    { reviewMode: 'auto', autoApproveImports: true },
    'REVIEW',
    'builder',
    [],
  ],
  [
    'a plan whose critique is of an older one',
    { ...gate, critique: { planVersion: 1 } },
    { reviewMode: 'auto' },
    'REVIEW',
    'builder',
    [],
  ],
  [
    'a plan with its critique',
    { ...gate, critique: { planVersion: 2 } },
    { reviewMode: 'auto' },
    'HUMAN_GATE',
    'validator',
    ['A task'],
  ],
  [
    'a group being built',
    { stage: 'build', items: [part('a', 'S', { status: 'complete' }), part('b', 'S')] },
    {},
    'IMPLEMENT',
    'builder',
    ['Item b'],
  ],
  ['a group being checked', { stage: 'check' }, {}, 'IMPLEMENT', 'builder', []],
  ['a built group', { stage: 'finished' }, {}, 'COMPLETE', 'integrator', []],
  ['a card in Done', { stage: 'finished', column: 'done', estimate: 'XL' }, {}, 'TERMINAL', null, []],
])('%s', (_, fields, settings, phase, worker, blocking) => {
  expect(position(task(fields), context(settings).settings)).toMatchObject({ phase, worker, blocking });
});

test('the reason says what holds the group back', () => {
  const reason = (fields) => position(task(fields), context({ autoMerge: true }).settings).reason;
  expect(reason({ stop: { reason: 'needs-input', message: 'Which one?' } })).toContain('Which one?');
  expect(reason({ stage: 'finished' })).toContain('unverified');
  expect(reason({ stage: 'finished', verified: true, evidence: { warnings: ['Tests were deleted'] } })).toContain(
    'a person has to merge',
  );
});

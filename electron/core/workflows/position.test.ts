import { expect, test } from 'vitest';
import { context, finished, flow, item, proof, task } from '../testing/fixtures';
import { viewOf } from '../view';

const latest = { version: 2, markdown: '', author: 'agent', feedback: null };
const part = (id, estimate, fields = {}) => item(id, { estimate, ...fields });
const sized = (estimate, fields = {}) => ({ brief: { estimate }, flow: flow('pipeline', fields) });
const gate = ({ critique, ...fields } = {}) => ({
  phase: { name: 'gate' },
  plan: { latest, critique },
  flow: flow('pipeline', fields),
});
const imported = { ...gate(), brief: { issue: {} } };
const deep = {
  splitItems: [part('a', 'L'), part('b', 'L', { partOf: 'a' })],
  items: [part('c', 'L', { partOf: 'b' })],
};
const AUTO = { reviewMode: 'auto' };

const positionOf = (changes, settings, from = task) =>
  viewOf(from({ flow: flow('pipeline'), ...changes }), context(settings)).position;

// prettier-ignore
test.each([
  ['no estimate', {}, {}, 'TRIAGE', 'analyst', ['A task']],
  ['a large card', sized('M'), {}, 'SPLIT', 'analyst', ['A task']],
  ['a large card, with splitting off', sized('XL'), { splitMode: 'skip' }, 'RESEARCH', 'analyst', ['A task']],
  ['a large part', sized('XL', { items: [part('a', 'S'), part('b', 'L')] }), {}, 'SPLIT', 'analyst', ['Item b']],
  ['a parent that has been split', sized('XL', { items: [part('a', 'S')] }), {}, 'RESEARCH', 'analyst', ['Item a']],
  ['a large part at the depth limit', sized('XL', deep), {}, 'RESEARCH', 'analyst', ['Item c']],
  ['a group that is partly researched', sized('M', { items: [part('a', 'S', { approach: 'x' }), part('b', 'XS')] }), {}, 'RESEARCH', 'analyst', ['Item b']],
  ['a researched card', { ...sized('S'), plan: { findings: 'x' } }, {}, 'PLAN', 'builder', []],
  ['a rejected plan', { phase: { name: 'plan' }, plan: { latest } }, {}, 'PLAN', 'builder', []],
  ['a plan, with review skipped', gate(), {}, 'HUMAN_GATE', 'validator', ['A task']],
  ['a plan, with automatic review', gate(), AUTO, 'REVIEW', 'builder', []],
  ['a plan, with interactive review', gate(), { reviewMode: 'interactive' }, 'REVIEW', 'validator', []],
  ['a plan for an imported issue', imported, AUTO, 'REVIEW', 'validator', []],
  ['the same, once imports are trusted', imported, { ...AUTO, autoApproveImports: true }, 'REVIEW', 'builder', []],
  ['a plan whose critique is of an older one', gate({ critique: { planVersion: 1 } }), AUTO, 'REVIEW', 'builder', []],
  ['a plan with its critique', gate({ critique: { planVersion: 2 } }), AUTO, 'HUMAN_GATE', 'validator', ['A task']],
  ['a group being built', { phase: { name: 'build' }, ...sized('M', { items: [part('a', 'S', { status: 'complete' }), part('b', 'S')] }) }, {}, 'IMPLEMENT', 'builder', ['Item b']],
  ['a group being checked', { phase: { name: 'check' } }, {}, 'IMPLEMENT', 'builder', []],
  ['a built group', { phase: { name: 'finished' } }, {}, 'COMPLETE', 'integrator', []],
  ['a card in Done', { phase: { name: 'done' }, ...sized('XL') }, {}, 'TERMINAL', null, []],
])('%s', (_, changes, settings, phase, worker, blocking) => {
  expect(positionOf(changes, settings)).toMatchObject({ phase, worker, blocking });
});

test('the reason says what holds the group back', () => {
  const reason = (changes, from) => positionOf(changes, { autoMerge: true, checks: ['test'] }, from).reason;
  const stop = { cause: { reason: 'needs-input', message: 'Which one?' }, during: { name: 'analyse' } };
  expect(reason({ stop })).toContain('Which one?');
  expect(reason({ phase: { name: 'finished' } })).toContain('unverified');
  expect(reason({ proofs: [proof(['test'], { warnings: ['Tests were deleted'] })] }, finished)).toContain(
    'with warnings',
  );
});

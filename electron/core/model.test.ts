import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COLUMNS, REVIEW_MODES, RUN_UNTIL, SIGNOFFS, WORKFLOWS } from '@shared/words';
import * as machine from './testing/machine';
import * as person from './testing/person';
import { World } from './testing/world';

const HISTORIES = process.env.RALPHBOARD_SOAK ? 1_000_000 : 3000;

const ACTIONS = { ...person, ...machine };

const luck = fc.nat(15);
const column = fc.constantFrom(...COLUMNS);
const call = (weight, name, ...args) => ({ weight, arbitrary: fc.tuple(fc.constant(name), ...args) });

const SETTINGS = {
  budget: fc.constantFrom(2, 5, 40),
  maxIterations: fc.constantFrom(2, 7, 12),
  checks: fc.constantFrom(['test'], ['lint', 'test']),
  autoMerge: fc.boolean(),
  reviewMode: fc.constantFrom(...REVIEW_MODES),
  runUntil: fc.constantFrom('plan', 'plan', ...RUN_UNTIL),
  signoff: fc.constantFrom(...SIGNOFFS),
  recoveryMode: fc.boolean(),
  checkEveryIteration: fc.boolean(),
  secondOpinion: fc.boolean(),
};
const COMMANDS = [
  'start',
  'start',
  'approve',
  'approve',
  'replan',
  'cancel',
  'pause',
  'note',
  'request-changes',
  'verify',
  'update',
];

const action = fc.oneof(
  call(10, 'move', column, fc.boolean()),
  call(12, 'command', fc.constantFrom(...COMMANDS)),
  call(12, 'retry'),
  call(2, 'merge', fc.boolean()),
  call(2, 'rewind', fc.boolean()),
  call(1, 'redo'),
  call(3, 'settleItem', fc.nat(2), fc.constantFrom('skipped', 'complete', 'pending')),
  call(2, 'editByHand'),
  call(
    3,
    'pipeline',
    fc.record({ autoMerge: SETTINGS.autoMerge, reviewMode: SETTINGS.reviewMode }, { requiredKeys: [] }),
  ),
  ...Object.entries(SETTINGS).map(([key, value]) =>
    call(1, 'set', fc.constant(key), value, fc.constantFrom('task', 'project')),
  ),
  call(2, 'setDailyCap', fc.constantFrom(0, 2, 6)),
  call(1, 'nextDay'),
  call(2, 'restart'),
  call(20, 'launch'),
  call(12, 'exit', fc.nat(2), luck),
  call(14, 'work', fc.nat(12), fc.constantFrom(15, 15, 8)),
  call(3, 'agentMoves', column),
);

/** The fewest times in 10,000 histories that each must come up, or the guarantees about it would hold for nothing. */
const REACHED = {
  respawn: 300,
  verified: 1000,
  merge: 200,
  'automatic merge': 50,
  'pull request': 50,
  undo: 200,
  'item settled by hand': 1000,
  'usage limit': 300,
  'setting changed mid-run': 1000,
  'retry at budget': 500,
  'retry at daily-budget': 100,
  'retry at max-iterations': 100,
};

test(`${HISTORIES} histories keep to consent, the caps on screen and one agent a worktree, and come to rest`, () => {
  const seen = {};
  const property = fc.property(
    fc.constantFrom(...WORKFLOWS),
    fc.record(SETTINGS),
    fc.array(action, { maxLength: 80, size: 'max' }),
    fc.array(luck, { minLength: 1 }),
    (workflow, settings, actions, lucks) => {
      const world = new World(workflow, settings, seen);
      for (const [name, ...args] of actions) {
        ACTIONS[name](world, ...args);
        world.checkVerified();
      }
      machine.comeToRest(world, lucks);
    },
  );
  fc.assert(property, { numRuns: HISTORIES, seed: 20261225, includeErrorInReport: true });
  for (const [what, times] of Object.entries(REACHED))
    expect.soft(seen[what], what).toBeGreaterThan(times * Math.min(1, HISTORIES / 10_000));
}, 7_200_000);

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '@shared/refusal';
import { STOPS } from '@shared/stops';
import { COLUMNS, isAgentStep, isIteration, WORKFLOWS } from '@shared/words';
import { decide } from './decide';
import { schedule } from './schedule';
import { agentResult, context, item, task } from './testing/fixtures';

const HISTORIES = 10_000;
const STEPS_TO_REST = 3000;

function must(condition, what) {
  if (!condition) throw new Error(what);
}

/** The state table: for a task with no work in hand, the columns in which each status may be found. */
const AT_REST = {
  'none idle': ['backlog'],
  'awaitingapproval idle': ['plan-review'],
  'completed idle': ['review', 'done'],
  'failed idle': COLUMNS.slice(1, -1),
};

/** Stands in for the supervisor and the processes. Every decision is made by the real deciders and scheduler. */
class World {
  now = 0;
  trees = 0;
  /** Jobs whose processes are alive, wanted or not. */
  live = [];
  moves = 0;
  respawns = 0;
  hasConsent = false;
  startsWithoutPlan;

  constructor(workflow, settings) {
    const isImported = workflow === 'prd' || workflow === 'tasks';
    const items = [item('a', { parallel: true }), item('b', { parallel: true }), item('c', { dependsOn: ['a'] })];
    this.task = task({
      workflow,
      ...(isImported && { items, source: { path: 'f', name: 'f', format: 'f', text: '' } }),
    });
    this.startsWithoutPlan = isImported || workflow === 'quick';
    this.settings = { maxIterations: 6, ...settings };
  }

  send(event) {
    try {
      this.task = decide(this.task, event, context(this.settings, this.now));
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
    const { jobs, ralphStatus, activity, column, stop } = this.task;
    must(
      jobs.length > 0 === ['running', 'queued', 'waiting'].includes(activity),
      'The activity does not match the jobs',
    );
    if (activity === 'idle')
      must(AT_REST[`${ralphStatus} idle`]?.includes(column), `${ralphStatus}, idle in ${column}`);
    if (activity === 'paused') must(STOPS[stop.reason].rest !== 'failed', 'Paused for a failure');
    if (ralphStatus === 'failed' && activity === 'idle') must(stop?.message, 'Failed without saying why');
    return true;
  }

  command(type) {
    if (!this.send({ type, text: 'A note' })) return;
    if (type === 'approve') this.hasConsent = true;
    if (type === 'start') this.hasConsent = this.startsWithoutPlan;
  }

  move(column, saysYes) {
    const { plan, column: from } = this.task;
    const building = plan ? { kind: 'approve-plan', version: plan.version } : { kind: 'build-without-plan' };
    const answer = saysYes ? (column === 'done' ? { kind: 'finish', how: 'mark' } : building) : undefined;
    const before = this.task;
    if (!this.send({ type: 'move', column, answer }))
      return must(this.task === before, 'A refused move changed the task');
    if (column === from) return must(this.task.jobs === before.jobs, 'A reorder touched the agent');
    this.moves++;
    if (column === 'planning' || column === 'plan-review') this.hasConsent = false;
    if (column === 'building' && (saysYes || (this.startsWithoutPlan && !plan))) this.hasConsent = true;
  }

  launch() {
    const candidate = { task: this.task, concurrency: 3, dependenciesMerged: true, heldUntil: () => 0 };
    const { launch, holds } = schedule([candidate], this.live, this.now);
    for (const hold of holds.values()) this.send({ type: 'held', hold });
    for (const occupant of launch) {
      const { job } = occupant;
      const lane = ({ isolated, itemId }) => (isolated ? itemId : null);
      must(!this.live.some((other) => lane(other.job) === lane(job)), 'Two writers in one worktree');
      this.live.push(occupant);
      this.send({ type: 'launched', jobId: job.id });
      if (!isAgentStep(job.step)) continue;
      this.send({ type: 'spawning', jobId: job.id });
      if (this.task.loop !== 'on' && job.iteration === null) this.respawns++;
      must(this.respawns <= this.moves, 'More respawns than moves by a person');
      must(this.hasConsent || !isIteration(job.step), 'A build without consent');
    }
  }

  resultOf({ step }, luck) {
    const passed = luck % 3 > 0;
    if (step === 'check')
      return {
        kind: 'check',
        changed: true,
        commitError: null,
        evidence: { commit: 'c', warnings: [], checks: [{ command: 'c', passed, output: '' }] },
      };
    if (step === 'merge') return { kind: 'merged', landing: { from: 'a', to: 'b' } };
    if (step === 'land')
      return luck === 0 ? { kind: 'rejected', reason: 'Conflict' } : { kind: 'item-landed', commit: 'c' };
    if (!isAgentStep(step)) return { kind: 'done' };
    if (luck < 4)
      return agentResult({ failure: { kind: ['crash', 'timeout', 'transient', 'auth'][luck], message: 'Trouble' } });
    if (luck === 4) return agentResult({ question: 'Which?' });
    const parts = ['x', 'y'].map((id) => ({ id, title: id, spec: id, estimate: luck > 13 ? 'M' : 'S' }));
    const fields = {
      claimed: luck % 2 === 0,
      verdict: passed ? 'APPROVED' : 'NEEDS_ITERATION',
      plan: step === 'plan' && passed ? { markdown: 'Plan', path: 'p', items: [] } : null,
      answer: passed ? JSON.stringify({ estimate: luck > 9 ? 'L' : 'S', tasks: parts }) : 'Nonsense',
    };
    return agentResult(fields, luck > 7 ? `tree ${this.trees++}` : 'base');
  }

  exit(which, luck) {
    const [{ job } = {}] = this.live.splice(which % (this.live.length || 1), 1);
    if (!job) return;
    const result = this.resultOf(job, luck);
    const isWanted = this.task.jobs.some(({ id }) => id === job.id);
    const before = this.task;
    this.send({ type: 'job-ended', jobId: job.id, result });
    must(isWanted || this.task === before, 'A late exit changed the task');
    if (isWanted && job.step === 'plan-review' && this.settings.reviewMode === 'auto' && result.verdict === 'APPROVED')
      this.hasConsent = true;
  }

  agentMoves(column) {
    const jobs = this.task.jobs.map(({ id }) => id);
    for (const { job } of this.live) this.send({ type: 'agent-moved', jobId: job.id, column });
    must(String(jobs) === String(this.task.jobs.map(({ id }) => id)), "An agent's move ended or started a job");
  }

  restart() {
    this.live = [];
    this.send({ type: 'interrupted' });
  }

  /** With no person about, however the agents behave. */
  comeToRest(luck) {
    for (let step = 0; this.task.jobs.length > 0; step++) {
      must(step < STEPS_TO_REST, 'It never comes to rest');
      this.now += 3_600_000;
      this.launch();
      this.exit(step, luck[step % luck.length]);
    }
  }
}

const luck = fc.nat(15);
const column = fc.constantFrom(...COLUMNS);
const action = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constant('move'), column, fc.boolean()) },
  {
    weight: 3,
    arbitrary: fc.tuple(
      fc.constant('command'),
      fc.constantFrom('start', 'approve', 'approve', 'replan', 'cancel', 'pause', 'note', 'resume', 'resume'),
    ),
  },
  { weight: 6, arbitrary: fc.constant(['launch']) },
  { weight: 6, arbitrary: fc.tuple(fc.constant('exit'), fc.nat(2), luck) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('agentMoves'), column) },
  { weight: 1, arbitrary: fc.constant(['restart']) },
);
const settings = fc.record({
  reviewMode: fc.constantFrom('skip', 'auto', 'interactive'),
  recoveryMode: fc.boolean(),
  checkEveryIteration: fc.boolean(),
});

test(`${HISTORIES} interleavings keep one agent to a worktree, need consent to build, and come to rest`, () => {
  const seen = { respawns: 0, completed: 0 };
  const property = fc.property(
    fc.constantFrom(...WORKFLOWS),
    settings,
    fc.array(action, { maxLength: 60, size: 'max' }),
    fc.array(luck, { minLength: 1 }),
    (workflow, chosen, actions, lucks) => {
      const world = new World(workflow, chosen);
      for (const [name, ...args] of actions) world[name](...args);
      world.comeToRest(lucks);
      seen.respawns += world.respawns;
      seen.completed += Number(world.task.verified);
    },
  );
  fc.assert(property, { numRuns: HISTORIES, seed: 20261225 });
  // The histories must reach the states that the guarantees are about.
  expect(seen.respawns).toBeGreaterThan(1000);
  expect(seen.completed).toBeGreaterThan(300);
});

// Stands in for the supervisor, git and the agents. `luck`, from 0 to 15, decides how a job turns out.
import { taskSchema } from '@shared/model/task';
import { HOUR } from '@shared/settings';
import { isAgentStep, isIteration } from '@shared/steps';
import { moneyLeft, moneyStop } from '../limits';
import { schedule } from '../schedule';
import { agentResult, checked, furtherProof, proof } from './fixtures';
import { must } from './world';

const STEPS_TO_REST = 3000;
/** What one request to the model costs. An agent looks at its budget after each, so it can overshoot by this much. */
const REQUEST = 0.75;

/** The caps on screen for a job, each with how much of it has been spent. */
function capsFor(world, { itemId }) {
  const payer = world.view.workflow === 'prd' ? itemId : null;
  const budget = world.promised.budget.get(payer) ?? world.chosen.budget ?? 25;
  const used = world.view.ownItems.find(({ id }) => id === payer)?.costUsd ?? world.view.usage.costUsd ?? 0;
  if (world.view.workflow !== 'prd')
    must(world.view.limits.budget.cap === budget, 'The budget shown is not the one chosen');
  return [
    { cap: budget, used },
    { cap: world.promised.today ?? (world.day.setting || Infinity), used: world.day.spent },
  ];
}

function spawn(world, run) {
  const { job } = run;
  const money = moneyLeft(world.task, job, world.context);
  if (money.dollars <= 0) {
    world.live.pop();
    return world.send({ type: 'job-failed', jobId: job.id, cause: moneyStop(world.task, job, money.under) });
  }
  world.send({ type: 'spawning', jobId: job.id });
  if (!world.task.jobs.some(({ id }) => id === job.id)) return world.live.pop();
  Object.assign(run, { money, caps: capsFor(world, job), spentBesideIt: 0 });
  if (world.task.loop.mode !== 'on' && job.iteration === null) {
    must(++world.respawns <= world.moves, 'More respawns than moves by a person');
    world.count('respawn');
  }
  if (!isIteration(job.step)) return;
  must(world.hasConsent, 'A build without consent');
  const { used, cap } = world.view.limits.iterations;
  must(job.iteration !== null || used <= cap, 'An iteration beyond the limit');
}

export function launch(world) {
  const heldUntil = () => world.limitedUntil;
  const candidate = { task: world.task, concurrency: 3, awaitsOthers: false, hasSurvivors: false, heldUntil };
  const { launch, holds } = schedule([candidate], world.live, world.now);
  for (const hold of holds.values()) world.send({ type: 'held', hold });
  for (const { job, ...occupant } of launch) {
    if (!world.task.jobs.some(({ id }) => id === job.id)) continue;
    const worktree = ({ isolated, itemId }) => (isolated ? itemId : null);
    must(!world.live.some((other) => worktree(other.job) === worktree(job)), 'Two writers in one worktree');
    const run = { ...occupant, job, checks: world.chosen.checks };
    world.live.push(run);
    world.send({ type: 'launched', jobId: job.id });
    if (!world.task.workspace) world.send({ type: 'worktree-made', branch: 'b', base: 'main', worktree: 'w' });
    if (!isAgentStep(job.step)) continue;
    must(world.now >= world.limitedUntil, 'An agent was started during a usage limit');
    spawn(world, run);
  }
}

/** The agent makes up to three requests, and stops after the one that takes it past what it was given. */
function spend(world, { job, money, caps, spentBesideIt }, luck) {
  const wanted = 1 + (luck % 3);
  const requests = Math.min(wanted, Math.ceil(money.dollars / REQUEST));
  const costUsd = requests * REQUEST;
  for (const other of world.live) other.spentBesideIt += costUsd;
  world.day.spent += costUsd;
  world.send({ type: 'spent', itemId: job.itemId, usage: { tokens: 1, costUsd } });
  // A run keeps to the caps that were on screen when it began. Agents beside it were given the same money.
  const isWithin = capsFor(world, job).every(({ used }, index) => used <= caps[index].cap + REQUEST + spentBesideIt);
  must(isWithin, 'More was spent than the cap shown and its overshoot');
  return requests < wanted ? { kind: money.under, message: 'Spent' } : null;
}

function agentResultOf(world, run, luck) {
  const { step } = run.job;
  const outOfMoney = spend(world, run, luck);
  if (isIteration(step) && luck > 7) world.commit++;
  if (outOfMoney) return agentResult({ failure: outOfMoney });
  if (luck === 4) {
    world.limitedUntil = world.now + HOUR;
    world.count('usage limit');
  }
  if (luck < 5)
    return agentResult({
      failure: { kind: ['crash', 'timeout', 'transient', 'auth', 'usage-limit'][luck], message: 'Trouble' },
    });
  if (luck === 5) return agentResult({ question: 'Which?' });
  const isGood = luck % 3 > 0 || luck === 15;
  const parts = ['x', 'y'].map((id) => ({ id, title: id, spec: id, estimate: luck === 13 ? 'M' : 'S' }));
  const fields = {
    claimed: luck % 2 === 1,
    verdict: isGood ? 'APPROVED' : 'NEEDS_ITERATION',
    plan: step === 'plan' && isGood ? { markdown: 'Plan', path: 'p', items: [] } : null,
    answer: isGood ? JSON.stringify({ estimate: luck > 12 ? 'L' : 'S', tasks: parts }) : 'Nonsense',
  };
  const result = agentResult(fields, luck > 7 ? `tree ${world.commit}` : 'base');
  return { ...result, work: { ...result.work, startCommit: String(world.commit) } };
}

function checkResult(world, { checks }, luck) {
  if (world.hasEdits) [world.commit, world.hasEdits] = [world.commit + 1, false];
  const passed = luck % 4 > 0;
  if (passed) world.passedOn.add(`${world.commit} ${checks}`);
  const outcomes = checks.map((command) => ({ command, passed, output: '', failsOnBase: false }));
  const commit = String(world.commit);
  const status = luck === 13 ? 'failed' : 'passed';
  const further = passed ? [furtherProof(luck % 2 ? 'acceptance' : 'base-tests', status, { commit })] : [];
  return checked({ proof: proof(checks, { commit, outcomes }), further });
}

function mergeResult(world, { job }, luck, isWanted) {
  if (luck < 3 || !isWanted) return { problem: { kind: 'conflict', message: 'Conflict' }, conflicts: ['file'] };
  if (job.consent === 'automatic') must(world.wantsMerge && world.isProven(), 'An automatic merge that was not wanted');
  must(job.consent === 'any' || !world.view.evidence.doubts.length, 'Doubted work was merged without a yes');
  must(job.consent === 'any' || world.isProven(), 'Unverified work was merged without a yes');
  world.count(job.consent === 'automatic' ? 'automatic merge' : 'merge');
  return { range: { from: 'a', to: String(world.commit) } };
}

function rewindResult(world, { job }) {
  const [before, plan] = [`${world.commit} ${world.hasEdits}`, world.task.plan.working];
  const [commit, hasEdits] = job.target.split(' ');
  // Commits keep their numbers, so that going back finds the checks that passed on them.
  world.highest = Math.max(world.highest ?? 0, world.commit);
  [world.commit, world.hasEdits] = [
    job.iteration === null ? Number(commit) : world.highest + 1000,
    hasEdits === 'true',
  ];
  return { before, head: world.head, plan, builtFrom: world.task.plan.latest, undone: [] };
}

function resultOf(world, run, luck, isWanted) {
  const results = {
    check: () => checkResult(world, run, luck),
    merge: () => mergeResult(world, run, luck, isWanted),
    rewind: () => rewindResult(world, run),
    update: () => (world.commit++, { conflicts: luck % 2 ? ['file'] : [] }),
    'pull-request': () => (world.count('pull request'), { url: 'u', head: String(world.commit), into: 'main' }),
    'merge-item': () => (luck === 0 ? { whySetAside: 'Conflict' } : { commit: 'c' }),
  };
  return isAgentStep(run.job.step) ? agentResultOf(world, run, luck) : (results[run.job.step]?.() ?? null);
}

export function exit(world, which, luck) {
  const [run] = world.live.splice(which % (world.live.length || 1), 1);
  if (!run) return;
  const { job } = run;
  const isWanted = world.task.jobs.some(({ id }) => id === job.id);
  const result = resultOf(world, run, luck, isWanted);
  const before = world.task;
  world.send({ type: 'job-ended', jobId: job.id, result });
  must(isWanted || world.task === before, 'A late exit changed the task');
  if (isWanted && job.step === 'plan-review' && world.wantsAgentToApprove && result.verdict === 'APPROVED')
    world.hasConsent = true;
}

export function agentMoves(world, column) {
  const jobs = world.jobIds;
  for (const { job } of world.live)
    if (isAgentStep(job.step)) world.send({ type: 'agent-moved', jobId: job.id, column });
  must(world.jobIds === jobs, "An agent's move ended or started a job");
}

/** Lets so many jobs run alike, which takes a history far into its workflow, or up to a limit. */
export function work(world, jobs, luck) {
  for (let step = 0; step < jobs && world.task.jobs.length > 0; step++) {
    world.now += HOUR;
    launch(world);
    exit(world, 0, luck);
  }
}

/** With no person about, however the agents behave. */
export function comeToRest(world, luck) {
  for (let step = 0; world.task.jobs.length > 0; step++) {
    must(step < STEPS_TO_REST, 'It never comes to rest');
    world.now += HOUR;
    launch(world);
    // A usage limit that never lifts is waited out for ever, as it should be.
    const next = luck[step % luck.length];
    exit(world, step, next === 4 && step > 20 ? 0 : next);
  }
  taskSchema.parse(JSON.parse(JSON.stringify(world.task)));
}

/**
 * Turns a task of format 1 into one of format 2. Like every migration it is frozen once released, so it imports
 * nothing that may change, and names only the fields that it looks into.
 */

type Settings = Record<string, unknown> & {
  budget?: number | null;
  maxIterations?: number | null;
  maxTaskIterations?: number;
  maxGlobalIterations?: number;
};

interface Item extends Record<string, unknown> {
  id: string;
  title: string;
  status: string;
  step: string | null;
  estimate: string | null;
  landedAt: string | null;
  costUsd: number;
}

interface Job extends Record<string, unknown> {
  step: string;
}

export interface TaskOfFormat1 extends Record<string, unknown> {
  workflow: string;
  mirror: { rootId: string } | null;
  source: object | null;
  overrides: Settings;
  column: string;
  stage: string;
  claim: string | null;
  stop: { reason: string; message: string } | null;
  jobs: Job[];
  errand: { step: string } | null;
  problem: string | null;
  workspace: { base: string } | null;
  plan: object | null;
  workingPlan: object | null;
  items: Item[];
  splitItems: Item[];
  notes: { text: string; carriedBy: number | null }[];
  counters: Record<string, unknown> & { spent: number; mostItems: number };
  allowance: { iterations: number; budget: number };
  evidence: { commit: string; checks: { command: string; passed: boolean }[]; warnings: string[] } | null;
  landing: object | null;
  beforeRewind: { target: string; items: Item[] } | null;
  pipeline: { settings: Settings } | null;
}
type Old = TaskOfFormat1;

const AGENT_STEPS = 'triage split research plan plan-review build architect implement review verify'.split(' ');
const RENAMED_STEPS: Record<string, string> = { land: 'merge-item', publish: 'push' };

const stepOf = (step: string): string => RENAMED_STEPS[step] ?? step;

const ownsItems = (old: Old): boolean => old.source !== null || old.items.some(({ estimate }) => estimate);

const toItem = ({ landedAt, step, ...item }: Item): object => ({
  ...item,
  step: step && stepOf(step),
  mergedAt: landedAt,
});

const hasPassed = ({ evidence }: Old): boolean => evidence !== null && evidence.checks.every(({ passed }) => passed);

function phaseOf(old: Old): object {
  const { stage, landing, verified } = old;
  if (landing) return { name: 'merged', range: landing, wasVerified: verified };
  if (old.column === 'done') return { name: 'done', wasFinished: verified };
  if (stage === 'check') return { name: stage, claim: old.claim };
  if (stage !== 'idle') return { name: stage };
  // Format 1 did not record where a card was cancelled. With all its items done and its checks passed, it was finished.
  const areItemsDone = old.items.length > 0 && old.items.every(({ status }) => status === 'complete');
  const wasFinished = areItemsDone && hasPassed(old);
  if (old.consent && old.workspace) return { name: stage, resumeAt: wasFinished ? 'check' : 'build' };
  return { name: stage, resumeAt: old.plan ? 'gate' : null };
}

/** The phase that a stopped card's column stands for. Its stage may have moved on from there. */
function phaseShown({ column, stage, claim }: Old): object {
  if (column === 'review' && stage === 'finished') return { name: 'finished' };
  if (column === 'review')
    return stage === 'check' && claim === 'person' ? { name: 'check', claim } : { name: 'review' };
  const names: Record<string, string> = {
    research: 'research',
    planning: 'plan',
    'plan-review': 'gate',
    building: 'build',
  };
  if (column === 'done') return { name: 'done', wasFinished: false };
  return column === 'backlog' ? { name: 'idle', resumeAt: null } : { name: names[column] };
}

/** Format 1 kept these facts in a stop's words alone. */
function causeOf(stop: NonNullable<Old['stop']>): object {
  const { reason, message } = stop;
  if (reason === 'budget') return { reason, itemId: /for item (.+) is spent/.exec(message)?.[1] ?? null };
  if (reason === 'daily-budget' || (reason === 'max-iterations' && message.startsWith('Not done after')))
    return { reason, itemId: null };
  const signoff = reason === 'signoff' ? /^The (architecture|implementation) is ready/.exec(message)?.[1] : undefined;
  return { ...stop, signoff };
}

function flowOf(old: Old): object {
  const { workflow: name, source } = old;
  const items = ownsItems(old) ? old.items.map(toItem) : [];
  if (name === 'tasks') return { name, source, items };
  if (name === 'prd') return { name, source, items, signedOff: null };
  if (name !== 'pipeline') return { name, usesLoopScript: old.ownLoop };
  const { replans, badAnswers } = old.counters;
  return {
    name,
    items,
    splitItems: old.splitItems.map(toItem),
    critique: old.critique,
    replans,
    badAnswers,
    run: old.pipeline,
  };
}

function jobOf(old: Old, { stage, step, ...job }: Job): object {
  const { id, itemId, isolated, running, notBefore } = job;
  if (AGENT_STEPS.includes(step)) return { ...job, step, progress: old.progress, hasDraftedPlan: old.planDrafted };
  const details = old.errand?.step === step ? old.errand : {};
  return {
    id,
    itemId,
    isolated,
    running,
    notBefore,
    ...details,
    step: stepOf(step),
    ...(step === 'merge' && { consent: 'verified' }),
  };
}

/** Format 1 multiplied each limit by the times that it had been granted. The caps stay what they were. */
function spendingOf(old: Old, settings: Settings): object {
  const { maxIterations = null, maxTaskIterations = 5, maxGlobalIterations = 100, budget = null } = settings;
  const itemCount = old.items.length;
  const isList = old.workflow === 'tasks';
  const automatic = isList
    ? Math.min(itemCount * maxTaskIterations, maxGlobalIterations)
    : Math.min(100, Math.max(10, Math.max(old.counters.mostItems, itemCount) * 5));
  const iterationGrant = {
    setting: maxIterations ?? (isList ? maxGlobalIterations : null),
    extra: (maxIterations ?? automatic) * (old.allowance.iterations - 1),
  };
  const budgetGrant = { setting: budget, extra: (budget ?? 25) * (old.allowance.budget - 1) };
  // Each item of a PRD has its own budget. The grant was for those that had needed it.
  const spenders = old.items.filter(({ costUsd }) => costUsd >= (budget ?? 25)).map(({ id }) => id);
  const payers = old.workflow === 'prd' ? spenders : [null];
  return {
    used: old.usage,
    iterations: old.counters.spent,
    iterationGrant: iterationGrant.extra > 0 ? iterationGrant : null,
    budgetGrants: budgetGrant.extra > 0 ? payers.map((itemId) => ({ ...budgetGrant, itemId })) : [],
  };
}

function proofsOf({ evidence, workspace }: Old): object[] {
  if (!evidence) return [];
  const { commit, checks: outcomes, warnings } = evidence;
  const inputs = { commands: outcomes.map(({ command }) => command), base: workspace?.base ?? '' };
  return [{ kind: 'checks', commit, inputs, outcomes, warnings }];
}

const approvalOf = (old: Old): object | null => (old.consent ? { version: old.approvedVersion } : null);

/** Format 1 kept the files and the items of before a rewind, and left the card paused when it was undone. */
function undoOf(old: Old): object | null {
  if (!old.beforeRewind) return null;
  const phase = { name: 'build' };
  return {
    target: old.beforeRewind.target,
    rewoundTo: null,
    wasUndo: false,
    phase,
    stop: { cause: { reason: 'paused', message: 'The rewind was undone.' }, during: phase },
    plan: { latest: old.plan, approval: approvalOf(old), tickedTitles: old.tickedTitles },
    items: ownsItems(old) ? old.beforeRewind.items.map(toItem) : [],
    feedback: null,
    proofs: [],
  };
}

function problemOf({ problem: message }: Old): object | null {
  if (message === null) return null;
  if (message.startsWith('Combined with')) return { kind: 'fails-combined', message };
  return { kind: message.startsWith('The pull request was merged without') ? 'pull-request-behind' : 'error', message };
}

export function toFormat2(old: Old, projectSettings: Settings): object {
  const { id, projectId, order, createdAt, changedAt, deletedAt, counters } = old;
  const { title, spec, estimate, priority, after, parentId, issue } = old;
  const planItems = ownsItems(old)
    ? []
    : old.items.map((item) => ({ id: item.id, title: item.title, status: item.status }));
  const head = old.verified && old.evidence ? { commit: old.evidence.commit, hasEdits: false } : null;
  return {
    ...{ id, projectId, order, createdAt, changedAt, deletedAt },
    brief: { title, spec, estimate, priority, after, parentId, issue, settings: old.overrides },
    phase: phaseOf(old),
    stop: old.stop && { cause: causeOf(old.stop), during: phaseShown(old) },
    flow: flowOf(old),
    plan: {
      findings: old.findings,
      latest: old.plan,
      feedback: old.planFeedback,
      approval: approvalOf(old),
      working: old.workingPlan && { ...old.workingPlan, items: planItems },
      tickedTitles: old.tickedTitles,
      mostItems: counters.mostItems,
    },
    loop: {
      mode: old.loop,
      isPausing: old.pauseRequested,
      iteration: counters.iteration,
      runCounts: counters.steps,
      noProgress: counters.noProgress,
      failures: counters.failures,
      backoffs: counters.backoffs,
      seenTrees: old.seenTrees,
      takenBack: null,
    },
    inbox: { notes: old.notes.map(({ text, carriedBy }) => ({ text, carriedBy })), feedback: old.feedback },
    jobs: old.jobs.map((job) => jobOf(old, job)),
    queue: { since: old.queuedAt, hold: old.hold, lastJobId: counters.jobs },
    workspace: old.workspace && { ...old.workspace, head, conflicts: old.conflicts },
    spending: spendingOf(old, { ...projectSettings, ...old.overrides, ...old.pipeline?.settings }),
    proofs: proofsOf(old),
    delivery: { pullRequest: old.pullRequest, problem: problemOf(old) },
    undo: undoOf(old),
  };
}

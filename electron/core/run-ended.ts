import { isComplete } from '@shared/item';
import type { RunFailure } from '@shared/run';
import { MINUTE } from '@shared/settings';
import type { Job, Task } from '@shared/task';
import { count } from '@shared/text';
import { COLUMN_LABELS, COLUMNS, isIteration } from '@shared/words';
import { withJob } from './advance';
import { ruleOf } from './workflows/registry';
import { cancelled, counted, halt, itemOf, pausedByPerson, withItem, withWorkingPlan } from './state';
import type { AgentResult, Context } from './types';

const FIRST_BACKOFF = 5000;
const MAX_BACKOFF = 15 * MINUTE;
const MAX_BACKOFFS = 10;
const TREES_REMEMBERED = 200;

/** Notes what a run left in the worktree, however it ended. */
function recordWork(before: Task, job: Job, { work, plan }: AgentResult): { task: Task; progressed: boolean } {
  let task = before;
  const item = itemOf(task, job.itemId);
  if (item && !job.isolated && work.commit !== work.startCommit) {
    task = withItem(task, item.id, { commits: [...item.commits, [work.startCommit, work.commit]] });
  }
  if (!isIteration(job.step)) return { task, progressed: false };

  if (plan && !job.isolated) task = withWorkingPlan(task, plan);
  const done = ({ items }: Task): number => items.filter(isComplete).length;
  const open = (of: Task): number => of.items.length - done(of);
  const seen = new Set([...task.seenTrees, work.startTree]);
  const progressed = !seen.has(work.tree) || done(task) > done(before) || open(task) < open(before);
  const trees = [...seen.add(work.tree)];
  // The first tree is the base's, and going back to it is never progress.
  const seenTrees = trees.length > TREES_REMEMBERED ? trees.toSpliced(1, trees.length - TREES_REMEMBERED) : trees;
  return { task: { ...task, seenTrees }, progressed };
}

/** Failures that are no fault of the work, and so count towards no streak. Null for the others. */
function outsideFailure(task: Task, job: Job, failure: RunFailure, context: Context): Task | null {
  if (failure.kind === 'auth' || failure.kind === 'budget' || failure.kind === 'daily-budget')
    return halt(task, failure.kind, failure.message);
  if (failure.kind !== 'usage-limit' && failure.kind !== 'transient') return null;
  if (task.pauseRequested) return pausedByPerson(task);
  if (failure.kind === 'usage-limit') return withJob(task, { ...job, notBefore: 0 });
  const { backoffs } = task.counters;
  if (backoffs >= MAX_BACKOFFS) {
    return halt(task, 'unreachable', `The model could not be reached in ${backoffs + 1} tries. ${failure.message}`);
  }
  const notBefore = context.now + Math.min(MAX_BACKOFF, FIRST_BACKOFF * 2 ** backoffs);
  return withJob(counted(task, { backoffs: backoffs + 1 }), { ...job, notBefore });
}

function stalledOnDenials(task: Task, job: Job, result: AgentResult, progressed: boolean): boolean {
  if (result.denials.length === 0) return false;
  if (isIteration(job.step)) return !progressed && (!result.claimed || task.counters.noProgress > 0);
  if (job.step === 'plan') return !result.plan;
  return job.step === 'triage' || job.step === 'split' ? !result.answer : result.body === '' && !result.verdict;
}

/** How far an agent asked to move its card, against the column in which it was started. */
function requestedMove({ requestedColumn, spawnedColumn }: Job): number {
  return requestedColumn && spawnedColumn ? COLUMNS.indexOf(requestedColumn) - COLUMNS.indexOf(spawnedColumn) : 0;
}

function sentBack(task: Task, job: Job): Task {
  if (job.requestedColumn === 'backlog')
    return { ...cancelled(task), problem: 'The agent moved this card to Backlog.' };
  const column = COLUMN_LABELS[job.requestedColumn ?? 'backlog'];
  return halt(task, 'needs-input', `The agent asks to go back to ${column}. Move the card there, or resume.`);
}

function withStreaks(task: Task, job: Job, failure: RunFailure | null, progressed: boolean, context: Context): Task {
  const { failures, noProgress } = task.counters;
  // Items count their own attempts, and a failed run counts as a failure rather than as standing still.
  const stoodStill = isIteration(job.step) && job.itemId === null && !failure;
  const next = counted(task, {
    backoffs: 0,
    failures: failure ? failures + 1 : 0,
    noProgress: progressed ? 0 : noProgress + Number(stoodStill),
  });
  if (!failure || failures + 1 < context.settings.maxFailures) return next;
  const reason = failure.kind === 'timeout' ? 'timeout' : 'repeated-failure';
  return halt(next, reason, `${failure.message} (${count(failures + 1, 'failed run')} in a row)`);
}

/** What every workflow does when an agent exits, before its own stage looks at the result. */
export function runEnded(before: Task, job: Job, reported: AgentResult, context: Context): Task {
  const move = requestedMove(job);
  const failure = move !== 0 && reported.failure?.kind === 'crash' ? null : reported.failure;
  // Asking for Review is a claim, which the checks then judge. No request can pass a gate.
  const asksForReview = move > 0 && job.step === 'build';
  const result = { ...reported, failure, claimed: !failure && (reported.claimed || asksForReview) };

  const { task: recorded, progressed } = recordWork(before, job, result);
  const excused = failure && outsideFailure(recorded, job, failure, context);
  if (excused) return excused;

  const task = failure
    ? recorded
    : { ...recorded, notes: recorded.notes.filter(({ carriedBy }) => carriedBy !== job.id) };
  const question = result.question ?? job.question;
  if (question) return halt(task, 'needs-input', question);
  if (move < 0) return sentBack(task, job);
  if (stalledOnDenials(task, job, result, progressed)) {
    const message = `The agent was denied ${count(result.denials.length, 'action')} and could not go on.`;
    return { ...task, stop: task.stop ?? { reason: 'permission', message, denials: result.denials } };
  }
  const streaks = withStreaks(task, job, failure, progressed, context);
  return ruleOf(streaks, job.stage).absorb(streaks, job, result, context);
}

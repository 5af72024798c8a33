import { isComplete } from '@shared/item';
import type { AgentJob } from '@shared/model/job';
import type { RunFailure } from '@shared/model/run';
import type { Task } from '@shared/model/task';
import { MINUTE } from '@shared/settings';
import { isIteration, STEPS } from '@shared/steps';
import { clipStart, count } from '@shared/text';
import { COLUMN_LABELS, COLUMNS, type Column } from '@shared/words';
import { afterCommitAttempt } from '../commit-errors';
import { withDenials } from '../denials';
import { withJobRepeated, withProblem } from '../jobs';
import { moneyStop } from '../limits';
import { takeResult } from '../phases/rules';
import type { AgentResult } from '../results';
import { withScreenshots } from '../screenshots';
import { settingsOf } from '../settings';
import { itemOf, itemsOf, update, withItem } from '../task';
import { cancelled, halt, pausedByPerson, stopWith, withWorkingPlan } from '../transitions';
import type { Context } from '../types';

const FIRST_BACKOFF = 5000;
const MAX_BACKOFF = 15 * MINUTE;
const MAX_BACKOFFS = 10;
/** A limit with no time of reset is tried every quarter of an hour, so this outlasts a daily one. */
const MAX_LIMIT_WAITS = 100;
const MAX_NAMED_RESETS = 5;
const TREES_REMEMBERED = 200;
const LAST_WORD_CHARS = 4000;

/** Whether the plan has gained a tick or lost an open item. */
function hasPlanAdvanced(before: Task, after: Task): boolean {
  const done = (task: Task): number => itemsOf(task).filter(isComplete).length;
  const open = (task: Task): number => itemsOf(task).length - done(task);
  return done(after) > done(before) || open(after) < open(before);
}

/** Notes what a run left in the worktree, however it ended. */
function recordWork(
  before: Task,
  job: AgentJob,
  { work, plan, mergeMessage, body, failure, screenshots }: AgentResult,
): { task: Task; progressed: boolean } {
  let task = before;
  const item = itemOf(task, job.itemId);
  if (item && !job.isolated && work.commit !== work.startCommit)
    task = withItem(task, item.id, { commits: [...item.commits, [work.startCommit, work.commit]] });
  if (!isIteration(job.step)) return { task, progressed: false };
  task = withScreenshots(task, screenshots, job.iteration ?? task.loop.iteration);
  if (item) {
    const changedNothing = (item.changedNothing ?? item.commits.length === 0) && work.tree === work.startTree;
    task = withItem(task, item.id, { changedNothing });
  }

  if (!item) task = update(task, { delivery: { message: mergeMessage } });
  if (!item && !failure) task = update(task, { delivery: { lastWord: clipStart(body, LAST_WORD_CHARS) } });
  if (plan && !job.isolated) task = withWorkingPlan(task, plan);
  const seen = new Set([...task.loop.seenTrees, work.startTree]);
  const progressed = !seen.has(work.tree) || hasPlanAdvanced(before, task);
  const trees = [...seen.add(work.tree)];
  // The first tree is the base's, and going back to it is never progress.
  const seenTrees = trees.length > TREES_REMEMBERED ? trees.toSpliced(1, trees.length - TREES_REMEMBERED) : trees;
  return { task: update(task, { loop: { seenTrees, ...(progressed && { limitWaits: 0 }) } }), progressed };
}

function backedOff(task: Task, job: AgentJob, failure: RunFailure, context: Context): Task {
  const { backoffs } = task.loop;
  if (backoffs >= MAX_BACKOFFS)
    return halt(task, 'unreachable', `The model could not be reached in ${backoffs + 1} tries. ${failure.message}`);
  const notBefore = context.now + Math.min(MAX_BACKOFF, FIRST_BACKOFF * 2 ** backoffs);
  return withJobRepeated(update(task, { loop: { backoffs: backoffs + 1 } }), job, notBefore);
}

function waitedOut(task: Task, job: AgentJob, { message, resetsAt }: RunFailure): Task {
  const limitWaits = (task.loop.limitWaits ?? 0) + 1;
  if (limitWaits <= (resetsAt ? MAX_NAMED_RESETS : MAX_LIMIT_WAITS))
    return withJobRepeated(update(task, { loop: { limitWaits } }), job, 0);
  return halt(
    task,
    'usage-limit',
    `The usage limit was waited out ${limitWaits - 1} times, and still holds. ${message}`,
  );
}

/** Deals with failures that are no fault of the work, and so count towards no streak. Null for the others. */
function outsideFailure(task: Task, job: AgentJob, failure: RunFailure, context: Context): Task | null {
  switch (failure.kind) {
    case 'auth':
    case 'billing':
      return halt(task, failure.kind, failure.message);
    case 'budget':
    case 'daily-budget':
      return stopWith(task, moneyStop(task, job, failure.kind));
    case 'usage-limit':
      return task.loop.isPausing ? pausedByPerson(task) : waitedOut(task, job, failure);
    case 'transient':
      return task.loop.isPausing ? pausedByPerson(task) : backedOff(task, job, failure, context);
    case 'timeout':
    case 'crash':
      return null;
  }
}

/** Whether the run was denied something, and has nothing to show for itself. */
function stalledOnDenials(task: Task, job: AgentJob, result: AgentResult, progressed: boolean): boolean {
  if (result.denials.length === 0) return false;
  if (isIteration(job.step)) return !progressed && (!result.claimed || task.loop.noProgress > 0);
  const { output } = STEPS[job.step];
  if (output === 'plan') return !result.plan;
  return output === 'answer' ? !result.answer : result.body === '' && !result.verdict;
}

/** How far an agent asked to move its card, against the column in which it was started. */
function requestedMove({ requestedColumn, spawnedColumn }: AgentJob): number {
  return requestedColumn && spawnedColumn ? COLUMNS.indexOf(requestedColumn) - COLUMNS.indexOf(spawnedColumn) : 0;
}

function sentBack(task: Task, column: Column): Task {
  if (column === 'backlog')
    return withProblem(cancelled(task), 'moved-by-agent', 'The agent moved this card to Backlog.');
  const message = `The agent asks to go back to ${COLUMN_LABELS[column]}. Move the card there, or resume.`;
  return halt(task, 'needs-input', message);
}

function withStreaks(
  task: Task,
  job: AgentJob,
  failure: RunFailure | null,
  progressed: boolean,
  context: Context,
): Task {
  const failures = failure ? task.loop.failures + 1 : 0;
  // Items count their own attempts, and a failed run counts as a failure rather than as standing still.
  const stoodStill = isIteration(job.step) && job.itemId === null && !failure;
  const noProgress = progressed ? 0 : task.loop.noProgress + Number(stoodStill);
  const next = update(task, { loop: { backoffs: 0, limitWaits: 0, failures, noProgress } });
  if (!failure || failures < settingsOf(task, context).maxFailures) return next;
  const reason = failure.kind === 'timeout' ? 'timeout' : 'repeated-failure';
  const message = `${failure.message} (${count(failures, 'failed run')} in a row)`;
  return stopWith(next, { reason, message, ...(failure.setting && { setting: failure.setting }) });
}

/** A note that only a planner or the like has read holds for those who build, too. */
function withNotesRead(task: Task, job: AgentJob): Task {
  const { notes, standing = [] } = task.inbox;
  const read = notes.filter(({ carriedBy }) => carriedBy === job.id);
  const isBeforeWork = STEPS[job.step].subject !== 'work';
  const passedOn = isBeforeWork
    ? read.flatMap(({ text, itemId }) => (itemId || standing.includes(text) ? [] : text))
    : [];
  return update(task, {
    inbox: {
      notes: notes.filter((note) => !read.includes(note)),
      ...(passedOn.length > 0 && { standing: [...standing, ...passedOn] }),
    },
  });
}

/** What every workflow does when an agent exits, before the rule of its phase looks at the result. */
export function runEnded(before: Task, job: AgentJob, reported: AgentResult, context: Context): Task {
  const move = requestedMove(job);
  const failure = move !== 0 && reported.failure?.kind === 'crash' ? null : reported.failure;
  // Asking for Review is a claim, which the checks then judge. No request can pass a gate.
  const asksForReview = move > 0 && STEPS[job.step].output === 'claim';
  const result = { ...reported, failure, claimed: !failure && (reported.claimed || asksForReview) };

  const { task: recorded, progressed } = recordWork(withDenials(before, result.denials), job, result);
  const excused = failure && outsideFailure(recorded, job, failure, context);
  if (excused) return excused;

  const task = failure ? recorded : withNotesRead(recorded, job);
  const question = result.question ?? job.question;
  if (question) return halt(task, 'needs-input', question);
  if (move < 0 && job.requestedColumn) return sentBack(task, job.requestedColumn);
  if (stalledOnDenials(task, job, result, progressed)) {
    const message = `The agent was denied ${count(result.denials.length, 'action')} and could not go on.`;
    return stopWith(task, { reason: 'permission', message, denials: result.denials });
  }
  // What git says tells more than that runs have failed or changed nothing, so its stop comes first.
  const { commitError } = result.work;
  const committed = isIteration(job.step) ? afterCommitAttempt(task, commitError, settingsOf(task, context)) : task;
  return takeResult(withStreaks(committed, job, failure, progressed, context), job.step, { job, result }, context);
}

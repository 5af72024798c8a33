import { isDocument, isSettled, isSkipped } from '@shared/item';
import type { Item, ItemStatus } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import { appStep, type WorkflowStep } from '@shared/steps';
import { isLeaving } from '../item-changes';
import type { Results } from '../results';
import { hasJobs } from '../status';
import { ownItems, ownsItems, requireItem, withItem } from '../task';
import { enter, withFeedback } from '../transitions';
import type { Context, JobRequest, Next, PhaseRule, ResultRule, ResultRules } from '../types';
import { buildEnded, buildPhase } from './build';

export const isInFlight = (item: Item): boolean => item.status === 'in_progress' && item.step !== null;

export const isOpen = (item: Item): boolean => ['pending', 'in_progress', 'redo'].includes(item.status);

/** What an item becomes once its work is on the task's branch. */
export const statusOnceMerged = (item: Item): ItemStatus =>
  isDocument(item) && item.needsHuman && !item.isSettledByPerson ? 'needs_human_review' : 'complete';

/** What a workflow that works item by item has to decide. */
export interface ItemRules {
  /** The items to begin now, each with its first step and whether it gets a worktree of its own. */
  pick(task: Task, context: Context): Pick<Item, 'id' | 'step' | 'isolated'>[];
  /** Folds in the results of an item's agents and checks. */
  ended: ResultRules<WorkflowStep>;
  /** Called when items remain but none can run. It must stop the task. */
  stuck(task: Task, context: Context): Task;
}

/** Makes a rule for a job's result out of one that is given the job's item. */
export function forItem<S extends WorkflowStep>(
  rule: (task: Task, item: Item, result: Results[S], context: Context) => Task,
): ResultRule<S> {
  return (task, { job, result }, context) => rule(task, requireItem(task, job.itemId), result, context);
}

function jobsInFlight(task: Task): JobRequest[] {
  return ownItems(task)
    .filter((item) => (isInFlight(item) || isLeaving(item)) && !task.jobs.some(({ itemId }) => itemId === item.id))
    .flatMap(({ id, step, isolated }) =>
      step ? [{ step, itemId: id, isolated: isolated && !appStep(step)?.needsTaskWorktree }] : [],
    );
}

const AT_REST = { step: null, isolated: false };

const itemMerged = forItem<'merge-item'>((task, item, result) => {
  const change: Partial<Item> =
    'whySetAside' in result
      ? { status: 'pending', parallel: false, feedback: result.whySetAside, isSettledByPerson: undefined }
      : {
          status: statusOnceMerged(item),
          mergedAt: result.commit,
          feedback: null,
          notes: undefined,
          sentBackBy: undefined,
        };
  return withItem(task, item.id, { ...AT_REST, ...change });
});

const itemSetAside = forItem<'set-aside'>((task, item, result) => {
  const waitsForFix = ownItems(task).some((other) => other.fixOf === item.id && !isSettled(other));
  const status = isSkipped(item) ? 'skipped' : waitsForFix ? 'pending' : 'blocked';
  const commits = isSkipped(item) && result?.isPartlyLeft ? item.commits : [];
  return withItem(task, item.id, { ...AT_REST, status, parallel: false, commits });
});

/** A build of the whole, once every item is complete. Until an agent says that it is done, there is more to do. */
const wholeBuilt: ResultRule<'build'> = (before, ended, context) => {
  const task = buildEnded(before, ended, context);
  if (task.phase.name !== 'build' || !ownsItems(task)) return task;
  return withFeedback(task, task.inbox.feedback ?? before.inbox.feedback ?? 'Carry on.');
};

/**
 * The build phase of a workflow that works item by item. Once every item is complete it is the plain loop again,
 * which takes care of requested changes and of checks that fail on the whole.
 */
export const itemPhase = (rules: ItemRules): PhaseRule => ({
  next(before, context): Next {
    if (ownItems(before).some(isLeaving)) return { task: before, jobs: jobsInFlight(before) };
    if (ownItems(before).every(isSettled)) {
      if (hasJobs(before)) return { task: before };
      const hasMore = before.inbox.notes.length > 0 || before.inbox.feedback !== null;
      return hasMore ? buildPhase.next(before, context) : { task: enter(before, { name: 'check', claim: 'agent' }) };
    }
    const task = rules
      .pick(before, context)
      .reduce((next, { id, ...start }) => withItem(next, id, { ...start, status: 'in_progress' }), before);
    const jobs = jobsInFlight(task);
    return jobs.length > 0 || hasJobs(task) ? { task, jobs } : { task: rules.stuck(task, context) };
  },
  ended: {
    ...rules.ended,
    build(task, ended, context) {
      const rule = (ended.job.itemId !== null && rules.ended.build) || wholeBuilt;
      return rule(task, ended, context);
    },
    'merge-item': itemMerged,
    'set-aside': itemSetAside,
  },
});

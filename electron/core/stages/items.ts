import { isComplete, isDocument, type Item, type ItemStatus } from '@shared/item';
import type { Task } from '@shared/task';
import { itemOf, withItem } from '../state';
import type { Context, JobRequest, JobResult, Next, StageRule } from '../types';
import { build } from './build';

export const isInFlight = (item: Item): boolean => item.status === 'in_progress' && item.step !== null;

export const isOpen = (item: Item): boolean => ['pending', 'in_progress', 'redo'].includes(item.status);

/** What an item becomes once its work is on the task's branch. */
export const landedStatus = (item: Item): ItemStatus =>
  isDocument(item) && item.needsHuman ? 'needs_human_review' : 'complete';

/** What a workflow that works item by item has to decide. */
export interface ItemRules {
  /** The items to begin now, each with its first step and whether it gets a worktree of its own. */
  pick(task: Task, context: Context): Pick<Item, 'id' | 'step' | 'isolated'>[];
  /** Folds in the result of an agent or of the checks. */
  absorb(task: Task, item: Item, result: JobResult, context: Context): Task;
  /** Called when items remain but none can run. It must stop the task. */
  stuck(task: Task, context: Context): Task;
}

function jobsInFlight(task: Task): JobRequest[] {
  return task.items
    .filter((item) => isInFlight(item) && !task.jobs.some(({ itemId }) => itemId === item.id))
    .flatMap(({ id, step, isolated }) =>
      step ? [{ step, itemId: id, isolated: isolated && step !== 'land' && step !== 'set-aside' }] : [],
    );
}

function absorbAppStep(task: Task, item: Item, result: JobResult): Task {
  const rested = { step: null, isolated: false };
  if (result.kind === 'rejected') {
    return withItem(task, item.id, { ...rested, status: 'pending', parallel: false, feedback: result.reason });
  }
  if (result.kind === 'item-landed') {
    return withItem(task, item.id, { ...rested, status: landedStatus(item), landedAt: result.commit, feedback: null });
  }
  const waitsForFix = task.items.some((other) => other.fixOf === item.id && !isComplete(other));
  return withItem(task, item.id, {
    ...rested,
    status: waitsForFix ? 'pending' : 'blocked',
    parallel: false,
    commits: [],
  });
}

/**
 * The build stage of a workflow that works item by item. Once every item is complete it is the plain loop again,
 * which takes care of requested changes and of checks that fail on the whole.
 */
export const itemStage = (rules: ItemRules): StageRule => ({
  next(before, context): Next {
    if (before.items.every(isComplete)) {
      const hasMore = before.notes.length > 0 || before.feedback !== null;
      return hasMore ? build.next(before, context) : { task: { ...before, stage: 'check', claim: 'agent' } };
    }
    const task = rules
      .pick(before, context)
      .reduce((next, { id, ...start }) => withItem(next, id, { ...start, status: 'in_progress' }), before);
    const jobs = jobsInFlight(task);
    return jobs.length > 0 || task.jobs.length > 0 ? { task, jobs } : { task: rules.stuck(task, context) };
  },
  absorb(task, job, result, context) {
    const item = itemOf(task, job.itemId);
    if (!item) {
      const next = build.absorb(task, job, result, context);
      // Until an agent says that it is done, there is more to do.
      return next.stage === 'build' ? { ...next, feedback: next.feedback ?? task.feedback ?? 'Carry on.' } : next;
    }
    if (job.step === 'land' || job.step === 'set-aside') return absorbAppStep(task, item, result);
    return rules.absorb(task, item, result, context);
  },
});

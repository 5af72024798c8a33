import { isComplete, isDocument, isSettled, isSkipped } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import type { StopReason } from '@shared/stops';
import {
  checkedAgain,
  doneByPerson,
  openAgain,
  skipped,
  unskipped,
  withItemNote,
  withItemsChanged,
} from '../item-changes';
import { dropJobs, requireNoOperation } from '../jobs';
import { withStopLifted } from '../lift-stop';
import { isInFlight } from '../phases/items';
import { hasJobs } from '../status';
import { isFinished, mapItems, ownItems, refuse, requireOwnItem, withItem } from '../task';
import { toBuilding } from '../transitions';
import type { Context } from '../types';
import { makerOf, workflowOf } from '../workflows/registry';
import { reopened } from './rework';

function dependantsOf(items: Item[], id: string): Set<string> {
  const found = new Set([id]);
  for (const current of found) {
    for (const item of items) if (item.dependsOn.includes(current)) found.add(item.id);
  }
  found.delete(id);
  return found;
}

/** Carries on after a change to an item, unless the task has not been started. */
function carryOn(task: Task, context: Context): Task {
  const { name } = task.phase;
  requireNoOperation(task);
  if (name === 'check' || name === 'opinion' || name === 'review')
    return toBuilding(withStopLifted(dropJobs(task), context));
  if (name !== 'build' && !isFinished(task)) return task;
  // The stop is lifted first, so that items which are blocked stay so.
  return reopened(hasJobs(task) ? task : { ...task, stop: null }, context);
}

export function redo(task: Task, id: string, feedback: string, context: Context): Task {
  const item = requireOwnItem(task, id);
  if (isInFlight(item) && hasJobs(task)) refuse(`Item ${id} is being worked on. Send a note instead.`);
  const dependants = dependantsOf(ownItems(task), id);
  const again = (other: Item, why: string): Item =>
    withItemNote({ ...openAgain(other), status: 'redo', step: null, commits: [], feedback: null }, why);
  const adapt = `Item ${id}, which this one builds on, was redone because: ${feedback}\n\nCheck this item against it, and adapt what no longer fits.`;
  const reset = mapItems(task, (other) => {
    if (other === item) return { ...again(other, feedback), step: workflowOf(task).redoStep ?? null };
    return dependants.has(other.id) && isComplete(other) ? again(other, adapt) : other;
  });
  return carryOn(reset, context);
}

export function accept(task: Task, id: string, context: Context): Task {
  if (requireOwnItem(task, id).status !== 'needs_human_review')
    refuse(`Item ${id} is not waiting for a person's review.`);
  return carryOn(withItem(task, id, { status: 'complete' }), context);
}

export function setParallel(task: Task, id: string, parallel: boolean): Task {
  return withItem(task, requireOwnItem(task, id).id, { parallel });
}

/** The stops that an item can be the cause of. A change to an item lifts no other, such as a pause. */
const ABOUT_ITEMS: StopReason[] = ['blocked', 'max-iterations', 'trust', 'signoff', 'no-change', 'unfinished'];

/** Changes some items, and carries on if they may be what the task stopped for. */
function changing(before: Task, items: Item[], context: Context): Task {
  requireNoOperation(before);
  const task = withItemsChanged(before, items);
  const { stop, phase } = task;
  if (stop && !ABOUT_ITEMS.includes(stop.cause.reason)) return task;
  if (phase.name !== 'build') return carryOn(task, context);
  return stop ? withStopLifted({ ...task, stop: null }, context) : task;
}

/** The open items that were made to repair this one, or one of those. */
function fixesOf(task: Task, { id }: Item): Set<Item> {
  const ids = new Set([id]);
  const fixes = ownItems(task).filter((item) => item.fixOf !== null && ids.has(item.fixOf) && ids.add(item.id));
  return new Set(fixes.filter((item) => !isSettled(item)));
}

const withoutFix = (fix: Item): Item => ({
  ...skipped(fix),
  step: fix.isolated ? 'set-aside' : null,
  isSettledByPerson: undefined,
});

/** The task's items with one of them changed, which leaves its fixes nothing to repair. */
function replacing(task: Task, item: Item, changed: Item): Item[] {
  const fixes = fixesOf(task, item);
  return ownItems(task).map((other) => (other === item ? changed : fixes.has(other) ? withoutFix(other) : other));
}

function withStatus(item: Item, status: 'skipped' | 'complete' | 'pending', task: Task): Item {
  if (isComplete(item)) refuse(`Item ${item.id} is done. Redo it, or rewind, to change that.`);
  if (status !== 'pending') return status === 'skipped' ? skipped(item) : doneByPerson(item);
  if (!isSkipped(item)) refuse(`Item ${item.id} is not skipped.`);
  return unskipped(item, makerOf(task, item));
}

export function setStatus(task: Task, id: string, status: 'skipped' | 'complete' | 'pending', context: Context): Task {
  const item = requireOwnItem(task, id);
  if (status === item.status && isSettled(item)) return task;
  const changed = withStatus(item, status, task);
  const items = replacing(task, item, changed);
  // Finished work stays proven if all that changes is that more will not be built.
  const isProofKept = isFinished(task) && status !== 'pending' && changed.step === null;
  return isProofKept ? withItemsChanged(task, items) : changing(task, items, context);
}

function withVerify(item: Item, command: string | null): Item {
  const original = item.verifyWas === undefined ? item.verify : item.verifyWas;
  const corrected = { ...item, verify: command, verifyWas: command === original ? undefined : original };
  if (isSettled(item)) return checkedAgain(corrected);
  const open: Item = {
    ...corrected,
    attempts: 0,
    fixes: 0,
    status: item.status === 'blocked' ? 'pending' : item.status,
  };
  // Work that only the old command stood in the way of needs no agent.
  return item.sentBackBy === 'check' && item.commits.length + Number(item.isolated) > 0
    ? { ...open, step: 'check', feedback: null }
    : open;
}

export function setVerify(task: Task, id: string, command: string | null, context: Context): Task {
  const item = requireOwnItem(task, id);
  if (command === item.verify) return task;
  return changing(task, replacing(task, item, withVerify(item, command)), context);
}

export function setApproach(task: Task, id: string, text: string): Task {
  const item = requireOwnItem(task, id);
  if (!workflowOf(task).keepsNotes || isDocument(item) || item.approach === null)
    refuse(`Item ${id} has no approach to edit.`);
  if (isSettled(item)) refuse(`Item ${id} is ${item.status}. Redo it instead.`);
  if (hasJobs(task)) refuse('An approach can be edited only while the task rests. Pause it, or send a note.');
  return withItem(task, id, { approach: text });
}

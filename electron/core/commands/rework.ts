import { isComplete } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import { describeDoubts } from '@shared/reports';
import { doubtsOf } from '../evidence';
import { dropJobs, requireNoOperation } from '../jobs';
import { isInFlight } from '../phases/items';
import { withStopLifted } from '../lift-stop';
import { columnOf, hasJobs, statusInWords } from '../status';
import { isFinished, isMerged, mapItems, ownItems, ownsItems, refuse, requireItem, withItem } from '../task';
import { enter, hasWorkToChange, toBuilding, withConsent, withNote } from '../transitions';
import type { Context } from '../types';
import { workflowOf } from '../workflows/registry';

function reopened(task: Task, context: Context): Task {
  if (isMerged(task)) refuse('The task is merged. Add a new one for further changes.');
  requireNoOperation(task);
  return hasJobs(task) ? task : toBuilding(withStopLifted(task, context));
}

export function note(task: Task, text: string, context: Context): Task {
  // A loop that finished just before the note arrived opens again for it.
  return withNote(isFinished(task) && task.plan.approval ? reopened(task, context) : task, text);
}

export function requestChanges(task: Task, feedback: string, context: Context): Task {
  if (!hasWorkToChange(task)) refuse(`There is no work to change yet: the task ${statusInWords(task)}.`);
  const doubts = isFinished(task) ? describeDoubts({ doubts: doubtsOf(task) }) : '';
  const shown = doubts && `\n\nIts author was shown this:\n\n${doubts}`;
  return withNote(reopened(withConsent(task), context), `A review asks for these changes:\n\n${feedback}${shown}`);
}

/** Runs the checks again on a card in Review. */
export function verify(task: Task, context: Context): Task {
  if (columnOf(task) !== 'review' || hasJobs(task))
    refuse('The checks can be run again only on a card that waits in Review.');
  return enter(withStopLifted(task, context), { name: 'check', claim: 'person', again: true });
}

function requireOwnItem(task: Task, id: string): Item {
  if (!ownsItems(task)) refuse('Only the items of a PRD, a task list or a split card can be changed.');
  return requireItem(task, id);
}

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
  const again: Partial<Item> = { status: 'redo', step: null, attempts: 0, commits: [], mergedAt: null };
  const adapt = `Item ${id}, which this one builds on, was redone because: ${feedback}\n\nCheck this item against it, and adapt what no longer fits.`;
  const reset = mapItems(task, (other) => {
    if (other === item) return { ...other, ...again, step: workflowOf(task).redoStep ?? null, feedback };
    return dependants.has(other.id) && isComplete(other) ? { ...other, ...again, feedback: adapt } : other;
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

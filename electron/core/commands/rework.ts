import { isSettled } from '@shared/item';
import type { Task } from '@shared/model/task';
import { describeDoubts } from '@shared/reports';
import { doubtsOf } from '../evidence';
import { withItemNote } from '../item-changes';
import { requireNoOperation } from '../jobs';
import { withStopLifted } from '../lift-stop';
import { columnOf, hasJobs, statusInWords } from '../status';
import { isFinished, isMerged, ownItems, refuse, requireOwnItem, update, withItem } from '../task';
import { enter, hasWorkToChange, toBuilding, withConsent, withNote } from '../transitions';
import type { Context } from '../types';

export function reopened(task: Task, context: Context): Task {
  if (isMerged(task)) refuse('The task is merged. Add a new one for further changes.');
  requireNoOperation(task);
  return hasJobs(task) ? task : toBuilding(withStopLifted(task, context));
}

/** A note for one item stays with it until it is done. */
function noteForItem(task: Task, text: string, itemId: string): Task {
  const item = requireOwnItem(task, itemId);
  if (isSettled(item)) refuse(`Item ${itemId} is ${item.status}, so no agent would read a note. Redo it instead.`);
  const notes = [...task.inbox.notes, { text, itemId, carriedBy: null }];
  return update(withItem(task, itemId, withItemNote(item, text)), { inbox: { notes } });
}

export function note(
  task: Task,
  { text, itemId }: { text: string; itemId?: string | undefined },
  context: Context,
): Task {
  if (itemId !== undefined) return noteForItem(task, text, itemId);
  // A loop that finished just before the note arrived opens again for it.
  const noted = withNote(isFinished(task) && task.plan.approval ? reopened(task, context) : task, text);
  // Before the build, or with items open, a note is about all that is still to come.
  if (task.plan.approval && ownItems(task).every(isSettled)) return noted;
  return update(noted, { inbox: { standing: [...(task.inbox.standing ?? []), text] } });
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

/** A further comment while the loop is at work does not mean that its latest iterations have been read. */
export const withReviewed = (task: Task, commit: string | undefined): Task =>
  update(task, { delivery: { reviewed: (hasJobs(task) && task.delivery.reviewed) || commit } });

// What becomes of an item when a person, their file or their plan says something else than before.
import { hasBegun, isComplete, isSkipped } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import type { WorkflowStep } from '@shared/steps';
import { oneLine } from '@shared/text';
import { ownItems, update, withItems } from './task';

/** It has been skipped, and its work has yet to be set aside. */
export const isLeaving = (item: Item): boolean => isSkipped(item) && item.step !== null;

export const withItemNote = (item: Item, text: string): Item => ({ ...item, notes: [...(item.notes ?? []), text] });

const CHANGED = 'The text of this item was changed after work on it had begun. Make the work fit it as it is now.';

export const toldOfChange = (item: Item): Item => (item.notes?.includes(CHANGED) ? item : withItemNote(item, CHANGED));

/** What a text asks for, whatever its ticks and its layout. */
export const demandIn = (text: string): string => oneLine(text.replace(/\[[ xX]\]|[☐☑☒]/g, ''));

/** What has been built for it is set aside first. */
export const skipped = (item: Item): Item => ({
  ...item,
  status: 'skipped',
  step: hasBegun(item) ? 'set-aside' : null,
  isSettledByPerson: true,
});

export const withoutOptional = (item: Item): Item =>
  item.optional && !isComplete(item) ? { ...item, status: 'skipped' } : item;

/** Its work is kept. If that is in a worktree of its own, it has yet to be brought over. */
export const doneByPerson = (item: Item): Item => ({
  ...item,
  ...(item.isolated ? { status: 'in_progress', step: 'merge-item' } : { status: 'complete', step: null }),
  isSettledByPerson: true,
});

export const openAgain = (item: Item): Item => ({
  ...item,
  status: 'pending',
  step: item.isolated ? item.step : null,
  attempts: 0,
  mergedAt: null,
  isSettledByPerson: undefined,
  isDropped: undefined,
});

/** For an item that has been given another command. If it is built, it has yet to pass that. */
export const checkedAgain = (item: Item): Item =>
  item.verify && item.mergedAt && !item.isSettledByPerson ? { ...openAgain(item), step: 'check' } : item;

/** `maker` is the step that builds it. */
export const unskipped = (item: Item, maker: WorkflowStep): Item => ({
  ...openAgain(item),
  step: item.isolated ? maker : null,
});

/** For an item that is no longer asked for. What has been built stays, since lists are often pruned of that. */
export function dropped(item: Item): Item {
  if (isSkipped(item)) return item;
  return { ...(isComplete(item) ? item : skipped(item)), isDropped: true };
}

/** The same item, once it is asked for again. */
export function listedAgain(item: Item, maker: WorkflowStep): Item {
  return item.isDropped && isSkipped(item) ? unskipped(item, maker) : { ...item, isDropped: undefined };
}

/** `wanted`, or the same with a number if that is taken. It is then taken too. */
export function freeId(wanted: string, taken: Set<string>): string {
  let id = wanted;
  for (let number = 2; taken.has(id); number++) id = `${wanted}-${number}`;
  taken.add(id);
  return id;
}

/** Replaces the items, and ends the jobs of those that are gone or are to do something else now. */
export function withItemsChanged(task: Task, changed: Item[]): Task {
  const ids = new Set(changed.map(({ id }) => id));
  const items = changed.map((item) => ({ ...item, dependsOn: item.dependsOn.filter((id) => ids.has(id)) }));
  const courseOf = (list: Item[], id: string): string => {
    const { step, status, body, verify } = list.find((item) => item.id === id) ?? {};
    return JSON.stringify([step, status, body, verify]);
  };
  const jobs = task.jobs.filter(
    ({ itemId }) => itemId === null || courseOf(ownItems(task), itemId) === courseOf(items, itemId),
  );
  const isWanted = (id: string): boolean => items.some((item) => item.id === id && !isSkipped(item));
  const notes = task.inbox.notes.filter(({ itemId }) => itemId === undefined || isWanted(itemId));
  return update(withItems(task, items), { jobs, inbox: { notes } });
}

export function withApproaches(task: Task, approaches: Map<string, string>): Task {
  const items = ownItems(task).map((item) => ({ ...item, approach: approaches.get(item.id) ?? item.approach }));
  return withItemsChanged(task, items);
}

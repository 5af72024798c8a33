// Keeps the parts of a split card and its plan in step: the approved plan says what the parts are, and they tick it.
import { isComplete, isSettled, isSkipped, newItem } from '@shared/item';
import type { Item, ItemSummary } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import { isSameItem, wordsOf } from '../formats/pairing';
import { markPlan, readPlan, toPlanFile } from '../formats/plan';
import { doneByPerson, dropped, freeId, openAgain, withItemsChanged } from './item-changes';
import { isSplit, itemsOf, ownItems, pipelineOf, update, withPipeline } from './task';

/** How the planner is asked to name a step's card, and the ways in which it does so instead. */
const TAG = /^(?:\[(?:card )?([^\]]+)\]|\((?:card )?([^)]+)\)|(?:card )?(\S+):)\s*/i;
const tagIn = (title: string): string | undefined => TAG.exec(title)?.slice(1).find(Boolean);

/** The part that a step of the plan is about, and how sure that is. */
function partFor({ title }: Item, parts: Item[]): { part: Item; certainty: number } | undefined {
  const tests: ((part: Item) => boolean)[] = [
    (part) => part.planned?.title === title,
    (part) => part.id === tagIn(title),
    (part) => part.title === title,
    (part) => wordsOf(part.title).length > 0 && isSameItem(part.title, title),
  ];
  for (const [index, test] of tests.entries()) {
    const part = parts.find(test);
    if (part) return { part, certainty: -index };
  }
  return undefined;
}

function asPlanned(card: Item, step: Item, partId: string | undefined): Item {
  const title = (partId === tagIn(step.title) && step.title.replace(TAG, '')) || step.title;
  const planned = { ...card, title, planned: { title: step.title, text: step.body } };
  if (isComplete(step)) return isComplete(card) ? planned : doneByPerson(planned);
  return isComplete(card) ? openAgain(planned) : planned;
}

/** The parts that the latest plan asks for: one for each step, in its order. */
export function plannedParts(task: Task): Item[] {
  const { latest } = task.plan;
  const parts = ownItems(task);
  const steps = readPlan(latest?.markdown ?? '').items.map((step) => ({ step, ...partFor(step, parts) }));
  // A planner that lists no steps, or one for the whole, has left the parts as they are.
  if (steps.length === 0 || (steps.length === 1 && !steps[0]?.part && latest?.author === 'agent')) return parts;

  const surestLast = steps.toSorted((a, b) => (b.certainty ?? 0) - (a.certainty ?? 0)).reverse();
  const heirs = new Map(surestLast.map(({ part, step }) => [part, step]));
  const taken = new Set([...parts, ...pipelineOf(task).splitItems].map(({ id }) => id));
  const earlier = new Set<string>();
  const cards = steps.map(({ step, part }) => {
    const { body = '', estimate = null, partOf = null, approach = null } = part ?? {};
    const card =
      part && heirs.get(part) === step
        ? part
        : newItem({ id: freeId(part?.id ?? `step-${step.id}`, taken), title: '', body, estimate, partOf, approach });
    const dependsOn = card.dependsOn.filter((id) => earlier.has(id));
    earlier.add(card.id);
    return asPlanned({ ...card, dependsOn }, step, part?.id);
  });
  return [...parts.filter((part) => !heirs.has(part)).flatMap(dropped), ...cards];
}

/** Makes the parts of a split card those of its latest plan. */
export function followingPlan(before: Task): Task {
  if (!isSplit(before)) return before;
  const task = withItemsChanged(before, plannedParts(before));
  const { items, splitItems } = pipelineOf(task);
  const hasLeaves = ({ id }: Item): boolean =>
    items.some(({ partOf }) => partOf === id) || splitItems.some((part) => part.partOf === id && hasLeaves(part));
  return withPipeline(task, { splitItems: splitItems.filter(hasLeaves) });
}

/** Has each step of the approved plan ticked if, and only if, its part is complete. */
export function withPlanTicked(task: Task): Task {
  const { working, approval } = task.plan;
  if (!isSplit(task) || !working || !approval) return task;
  const parts = new Map(ownItems(task).map((part) => [part.planned?.title, part]));
  const wrong = working.items.flatMap((step) => {
    const part = parts.get(step.title);
    return part && isComplete(part) !== isComplete(step) ? [[step.id, isComplete(part)] as const] : [];
  });
  if (wrong.length === 0) return task;
  const ticked = toPlanFile(markPlan(working.markdown, new Map(wrong)), working.path);
  return update(task, { plan: { working: { ...ticked, overwrite: true } } });
}

/** The open steps of an approved plan that are no item of the task's own, as when a builder has added one. */
function stepsBeyondItems(task: Task): ItemSummary[] {
  const { working, approval } = task.plan;
  const items = ownItems(task);
  if (!working || !approval?.version || items.length === 0) return [];
  const known = new Set(items.map(({ planned, title }) => planned?.title ?? title));
  return working.items.filter((step) => !isComplete(step) && !known.has(step.title));
}

/** All that has yet to be built. */
export const openItemsOf = (task: Task): ItemSummary[] => [
  ...itemsOf(task).filter((item) => !isSettled(item)),
  ...stepsBeyondItems(task),
];

/** In words, what approving the plan of a split card does. */
export function cardsOnApproval(task: Task): { built: string[]; dropped: string[] } {
  const kept = plannedParts(task).filter((part) => !isSkipped(part));
  const isKept = ({ id }: Item): boolean => kept.some((part) => part.id === id);
  const titles = (parts: Item[]): string[] => parts.filter((part) => !isComplete(part)).map(({ title }) => title);
  return { built: titles(kept), dropped: titles(ownItems(task).filter((part) => !isKept(part))) };
}

import type { Item } from '@shared/model/item';
import type { Task, Undo } from '@shared/model/task';
import { itemOf, mapItems, ownItems, update, withItems, withWorkspace } from './task';
import { halt, withWorkingPlan } from './transitions';
import type { ResultRule } from './types';

const reopened = (item: Item): Item => ({
  ...item,
  status: 'pending',
  step: null,
  isolated: false,
  attempts: 0,
  commits: [],
  mergedAt: null,
  feedback: null,
});

function rewound(before: Task, iteration: number, undone: string[]): Task {
  const task = mapItems(before, (item) => (item.step !== null || undone.includes(item.id) ? reopened(item) : item));
  const building = update(task, { phase: { name: 'build' }, stop: null, proofs: [], inbox: { feedback: null } });
  return halt(building, 'paused', `Rewound to iteration ${iteration}.`);
}

function restored(task: Task, { phase, stop, wasApproved, items, feedback, proofs }: Undo): Task {
  // Money stays spent, and an item's own worktree went with the rewind.
  const asItWas = (item: Item): Item => ({
    ...(item.isolated ? reopened(item) : item),
    costUsd: itemOf(task, item.id)?.costUsd ?? item.costUsd,
  });
  // A card that was whole then may have been split since, and its parts are cards of their own.
  const withOldItems = items.length > 0 ? withItems(task, items.map(asItWas)) : task;
  const approval = wasApproved ? task.plan.approval : null;
  return update(withOldItems, { phase, stop, proofs, plan: { approval }, inbox: { feedback } });
}

/** Takes the task back with its files, and remembers how it was so that this can be undone in turn. */
export const rewindEnded: ResultRule<'rewind'> = (before, { job, result }) => {
  const undo: Undo = {
    target: result.before,
    rewoundTo: job.target,
    wasUndo: job.iteration === null && !before.undo?.wasUndo,
    phase: before.phase,
    stop: before.stop,
    wasApproved: before.plan.approval !== null,
    items: ownItems(before),
    feedback: before.inbox.feedback,
    proofs: before.proofs,
  };
  const moved =
    job.iteration === null ? restored(before, before.undo ?? undo) : rewound(before, job.iteration, result.undone);
  const task = update(withWorkspace(moved, { head: result.head }), {
    undo,
    plan: { working: null },
    loop: { seenTrees: before.loop.seenTrees.slice(0, 1) },
  });
  return result.plan ? withWorkingPlan(task, result.plan, true) : task;
};

import { hasUsedAttempts, isSkipped } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Approval, Proposal } from '@shared/model/plan';
import type { Settings } from '@shared/model/settings';
import type { LeftState, Task } from '@shared/model/task';
import { currentIteration, withRewindTo } from './iterations';
import type { RewindResult } from './results';
import { settingsOf } from './settings';
import { itemOf, mapItems, ownItems, sourceOf, update, withItems, withWorkspace } from './task';
import { halt, withWorkingPlan } from './transitions';
import type { ResultRule } from './types';

/** For an item whose work is off the branch. It is built again, unless it is no longer asked for. */
const unbuilt = (item: Item): Item => ({
  ...item,
  status: item.isDropped ? 'skipped' : 'pending',
  step: null,
  isolated: false,
  attempts: 0,
  commits: [],
  mergedAt: null,
  feedback: null,
  isSettledByPerson: item.isDropped,
});

/** It begins again. One that is stuck keeps what shows that and why, since the stop still names it. */
function withoutItsWorktree(item: Item, settings: Settings): Item {
  const { status, attempts, feedback } = item;
  const isStuck = status === 'blocked' || hasUsedAttempts(item, settings);
  return { ...unbuilt(item), ...(isStuck && { status, attempts, feedback }) };
}

/** Versions only count up, so an earlier plan comes back as a new one. Null is for work that had no plan. */
function withPlanBack(task: Task, earlier: Proposal | null, approval: Approval | null): Task {
  const { latest } = task.plan;
  const isReplaced = earlier && latest && earlier.markdown !== latest.markdown;
  const plan = isReplaced ? { latest: { ...earlier, version: latest.version + 1 }, mostItems: 0 } : { latest };
  const version = earlier && plan.latest && plan.latest.version;
  return update(task, { plan: { ...plan, approval: approval && { ...approval, version } } });
}

function rewound(before: Task, iteration: number, { undone, builtFrom }: RewindResult): Task {
  const { approval, latest } = before.plan;
  // Who approved an earlier plan is not on record.
  const isSamePlan = builtFrom?.markdown === latest?.markdown;
  const planned = withPlanBack(before, builtFrom, approval && (isSamePlan ? approval : { version: null }));
  const task = mapItems(planned, (item) =>
    (item.step !== null && !isSkipped(item)) || undone.includes(item.id) ? unbuilt(item) : item,
  );
  const building = update(task, {
    phase: { name: 'build' },
    stop: null,
    proofs: [],
    inbox: { feedback: null },
    delivery: { lastWord: undefined },
  });
  return halt(building, 'paused', `Rewound to iteration ${iteration}.`);
}

function restored(task: Task, left: LeftState, settings: Settings): Task {
  const { phase, stop, plan, items, feedback, lastWord, proofs } = left;
  // Money stays spent, and an item's own worktree went with the rewind.
  const asItWas = (item: Item): Item => ({
    ...(item.isolated ? withoutItsWorktree(item, settings) : item),
    costUsd: itemOf(task, item.id)?.costUsd ?? item.costUsd,
  });
  // A card that was whole then may have been split since, and its parts are cards of their own.
  const old = new Map(items.map((item) => [item.id, asItWas(item)]));
  // What an imported file has come to ask for since still holds.
  const asFileHasIt = (item: Item): Item => {
    const was = old.get(item.id);
    return was?.body === item.body ? was : item;
  };
  const wanted = sourceOf(task) ? ownItems(task).map(asFileHasIt) : [...old.values()];
  const withOldItems = items.length > 0 ? withItems(task, wanted) : task;
  const { latest, approval, tickedTitles } = plan;
  const planned = withPlanBack(withOldItems, approval?.version === null ? null : latest, approval);
  return update(planned, { phase, stop, proofs, plan: { tickedTitles }, inbox: { feedback }, delivery: { lastWord } });
}

/** Where an undo leads: back through the rewinds, one by one. After the first, it takes the latest undo back. */
export const nextUndo = ({ leftStates }: Task): LeftState | undefined =>
  leftStates.findLast(({ wasUndo, isUndone }) => !wasUndo && !isUndone) ?? leftStates.at(-1);

/** Takes the task back with its files, and remembers how it was so that this can be undone in turn. */
export const rewindEnded: ResultRule<'rewind'> = (before, { job, result }, context) => {
  const { latest, approval, tickedTitles } = before.plan;
  const goal = job.iteration === null ? before.leftStates.findLast(({ target }) => target === job.target) : undefined;
  const wasUndo = goal !== undefined && goal === nextUndo(before) && !goal.wasUndo;
  const left: LeftState = {
    target: result.before,
    rewoundTo: job.target,
    wasUndo,
    isUndone: false,
    iteration: currentIteration(before),
    phase: before.phase,
    stop: before.stop,
    plan: { latest, approval, tickedTitles },
    items: ownItems(before),
    feedback: before.inbox.feedback,
    lastWord: before.delivery.lastWord,
    proofs: before.proofs,
  };
  const moved =
    job.iteration === null
      ? restored(before, goal ?? left, settingsOf(before, context))
      : rewound(before, job.iteration, result);
  const marked = withRewindTo(moved, job.iteration ?? goal?.iteration ?? before.loop.iteration);
  const task = update(withWorkspace(marked, { head: result.head, conflicts: [] }), {
    leftStates: [
      ...before.leftStates.map((each) => (wasUndo && each === goal ? { ...each, isUndone: true } : each)),
      left,
    ],
    delivery: { message: null },
    plan: { working: null },
    loop: { seenTrees: before.loop.seenTrees.slice(0, 1) },
  });
  return result.plan ? withWorkingPlan(task, result.plan, true) : task;
};

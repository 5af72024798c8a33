import { hasUsedAttempts } from '@shared/item';
import type { Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { settingsOf } from './settings';
import { mapItems, update } from './task';
import type { Context } from './types';
import { workflowOf } from './workflows/registry';

/** Gives blocked items, and items that have used their attempts, another go. */
function withItemsRetried(task: Task, settings: Settings): Task {
  return mapItems(task, (item) => {
    if (item.status === 'blocked') return { ...item, status: 'pending', attempts: 0, fixes: 0 };
    return hasUsedAttempts(item, settings) ? { ...item, attempts: 0 } : item;
  });
}

/** Lifts any stop and turns the loop on, with its streaks begun again. It raises no limit: only Retry does that. */
export function withStopLifted(before: Task, context: Context): Task {
  const reason = before.stop?.cause.reason;
  const retriesItems = reason === 'blocked' || reason === 'max-iterations';
  const task = update(retriesItems ? withItemsRetried(before, settingsOf(before, context)) : before, {
    stop: null,
    loop: { mode: 'on', isPausing: false, noProgress: 0, failures: 0, backoffs: 0, limitWaits: 0, refusals: [] },
    queue: { since: context.now },
    delivery: { problem: null },
  });
  return workflowOf(task).stopLifted?.(task) ?? task;
}

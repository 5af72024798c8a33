import { isSettled } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { LimitCause } from '@shared/model/phase';
import type { Task } from '@shared/model/task';
import type { StopReason } from '@shared/stops';
import { isLimitCause, type StopView } from '@shared/task-view';
import { count, dollars } from '@shared/text';
import { limitOf, limitsInTheWay, raisedCap, type SpentLimit } from './limits';
import { settingsOf } from './settings';
import { ownItems } from './task';
import type { Context, Limit } from './types';

function whileSpent({ reason, itemId, limit }: SpentLimit): string {
  const { used, cap } = limit;
  const raised = raisedCap(limit);
  switch (reason) {
    case 'max-iterations':
      return `Not done after ${count(used, 'iteration')}. Retry allows ${raised.toLocaleString('en')} in all.`;
    case 'budget':
      return `The budget of ${dollars(cap)} for ${itemId === null ? 'this task' : `item ${itemId}`} is spent. Retry allows ${dollars(raised)} in all.`;
    case 'daily-budget':
      return `Today's cap of ${dollars(cap)} is spent, with ${dollars(used)} so far. Retry allows ${dollars(raised)} today, for all tasks together.`;
  }
}

function onceLifted({ reason }: LimitCause, limit: Limit | null): string {
  if (!limit) return 'That cap is now off.';
  const { used, cap } = limit;
  switch (reason) {
    case 'max-iterations':
      return `It now has ${count(cap - used, 'iteration')} left of ${cap.toLocaleString('en')}.`;
    case 'budget':
      return `Now ${dollars(cap - used)} of its budget of ${dollars(cap)} is left.`;
    case 'daily-budget':
      return `Now ${dollars(cap - used)} of today's cap of ${dollars(cap)} is left.`;
  }
}

function stuckItem(task: Task, reason: StopReason, context: Context): Item | undefined {
  const items = ownItems(task);
  if (reason === 'blocked') return items.find(({ status }) => status === 'blocked');
  const { maxTaskIterations } = settingsOf(task, context);
  const isOutOfAttempts = (item: Item): boolean => !isSettled(item) && item.attempts >= maxTaskIterations;
  return reason === 'max-iterations' ? items.find(isOutOfAttempts) : undefined;
}

/** A stop in words. For a limit, they say what Retry would do at this moment. */
export function stopViewOf(task: Task, context: Context): StopView | null {
  if (!task.stop) return null;
  const { cause } = task.stop;
  const { reason } = cause;
  if (!isLimitCause(cause)) {
    const { message, denials, dependency } = cause;
    const itemId = stuckItem(task, reason, context)?.id;
    return {
      reason,
      message,
      ...(itemId && { itemId }),
      ...(denials && { denials }),
      ...(dependency === 'clear' && { isLifted: true }),
      ...(dependency === 'stalled' && { isHeldUp: true }),
    };
  }
  const spent = limitsInTheWay(task, context);
  if (spent[0]) return { reason: spent[0].reason, message: spent.map(whileSpent).join('\n') };
  return { reason, message: `${onceLifted(cause, limitOf(task, cause, context))} Retry carries on.`, isLifted: true };
}

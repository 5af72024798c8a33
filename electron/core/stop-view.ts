import { hasUsedAttempts, isSettled } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { LimitCause } from '@shared/model/phase';
import type { SettingKey } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import type { StopView } from '@shared/model/task-view';
import { REMEDIES } from '@shared/remedies';
import type { StopReason } from '@shared/stops';
import { isLimitCause } from '@shared/task-view';
import { code, count, dollars } from '@shared/text';
import { limitOf, limitsInTheWay, raisedCap, type SpentLimit } from './limits';
import { firstFailed } from './outcomes';
import { settingsOf } from './settings';
import { ownItems } from './task';
import type { Context, Limit } from './types';
import { checksProofOf } from './verification';

function whileSpent({ reason, itemId, limit }: SpentLimit, failingCheck?: string): string {
  const { used, cap } = limit;
  const raised = raisedCap(limit);
  switch (reason) {
    case 'max-iterations':
      return `Not done after ${count(used, 'iteration')}.${failingCheck ? ` The check ${code(failingCheck)} still fails.` : ''} Retry allows ${raised.toLocaleString('en')} in all.`;
    case 'budget':
      return `The budget of ${dollars(cap)} for ${itemId === null ? 'this task' : `item ${itemId}`} is spent. Retry allows ${dollars(raised)} in all.`;
    case 'daily-budget':
      return `Today's cap of ${dollars(cap)} is spent, with ${dollars(used)} so far. Retry allows ${dollars(raised)} today, for all tasks together.`;
  }
}

/** The same under a label that has named the limit. */
function inBrief(spent: SpentLimit, failingCheck?: string): string {
  const { reason, itemId, limit } = spent;
  if (reason === 'max-iterations') return whileSpent(spent, failingCheck);
  const figures = `${dollars(limit.used)} of ${dollars(limit.cap)}`;
  const more = `Retry allows ${dollars(raisedCap(limit))}`;
  if (reason === 'daily-budget') return `${figures}. ${more} today, for all tasks together.`;
  return `${figures}${itemId === null ? '' : ` for item ${itemId}`}. ${more} in all.`;
}

const BY_CHECKS: StopReason[] = ['max-iterations', 'no-progress', 'checks-failed'];

function remedyFor(
  task: Task,
  reason: StopReason,
  named?: SettingKey,
): Pick<StopView, 'advice' | 'setting' | 'failingCheck'> {
  const { advice, setting: usual } = REMEDIES[reason] ?? {};
  const setting = named ?? usual;
  const failed = BY_CHECKS.includes(reason) && firstFailed(checksProofOf(task)?.outcomes ?? []);
  return { ...(advice && { advice }), ...(setting && { setting }), ...(failed && { failingCheck: failed.command }) };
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
  const settings = settingsOf(task, context);
  const isOutOfAttempts = (item: Item): boolean => !isSettled(item) && hasUsedAttempts(item, settings);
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
    const setting = itemId && reason === 'max-iterations' ? 'maxTaskIterations' : cause.setting;
    return {
      reason,
      message,
      ...remedyFor(task, reason, setting),
      ...(itemId && { itemId }),
      ...(denials && { denials }),
      ...(dependency === 'clear' && { isLifted: true }),
      ...(dependency === 'stalled' && { isHeldUp: true }),
    };
  }
  const [first, ...others] = limitsInTheWay(task, context);
  if (first) {
    const remedy = remedyFor(task, first.reason);
    const further = others.map((spent) => whileSpent(spent));
    const told = (words: typeof whileSpent): string => [words(first, remedy.failingCheck), ...further].join('\n');
    return { reason: first.reason, message: told(whileSpent), brief: told(inBrief), ...remedy };
  }
  return { reason, message: `${onceLifted(cause, limitOf(task, cause, context))} Retry carries on.`, isLifted: true };
}

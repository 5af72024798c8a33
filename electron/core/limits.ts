import { HOUR, MINUTE, type Settings } from '@shared/settings';
import type { Stop } from '@shared/stops';
import type { Job, Task } from '@shared/task';
import { dollars } from '@shared/text';
import { workflowOf } from './workflows/registry';
import { itemOf } from './state';

const DEFAULT_BUDGET = 25;

export function iterationLimit(task: Task, settings: Settings): number {
  const byItems = Math.min(100, Math.max(10, Math.max(task.counters.mostItems, task.items.length) * 5));
  const limit = settings.maxIterations ?? workflowOf(task).iterationLimit?.(task, settings) ?? byItems;
  return limit * task.allowance.iterations;
}

export function runTimeout(task: Task, job: Job, settings: Settings): number {
  return settings.runTimeoutMs ?? (task.ownLoop && job.step === 'build' ? 8 * HOUR : 60 * MINUTE);
}

export interface Spending {
  subscription: boolean;
  today: string;
  spentToday: number;
  dailyBudget: number;
}

/** The dollars that a job may still spend (null for no cap), and the stop for when they are gone. */
export function budgetFor(
  task: Task,
  job: Job,
  settings: Settings,
  spending: Spending,
): { left: number | null; stop: Stop } {
  const item = workflowOf(task).budgetPerItem ? itemOf(task, job.itemId) : undefined;
  const cap = (settings.budget ?? (spending.subscription ? 0 : DEFAULT_BUDGET)) * task.allowance.budget;
  const spent = item?.costUsd ?? task.usage.costUsd ?? 0;
  const { daily } = task.allowance;
  const dailyCap = spending.dailyBudget * (daily?.day === spending.today ? daily.times : 1);
  const left = cap > 0 ? cap - spent : Infinity;
  const leftToday = dailyCap > 0 ? dailyCap - spending.spentToday : Infinity;

  if (leftToday < left) {
    const message = `Today's cap of ${dollars(dailyCap)} for all tasks is spent. Resume grants this task as much again.`;
    return { left: leftToday, stop: { reason: 'daily-budget', message } };
  }
  const whose = item ? `item ${item.id}` : 'this task';
  const message = `The budget of ${dollars(cap)} for ${whose} is spent. Resume grants as much again.`;
  return { left: left === Infinity ? null : left, stop: { reason: 'budget', message } };
}

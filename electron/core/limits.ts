import type { AgentName } from '@shared/agents';
import type { AgentJob } from '@shared/model/job';
import type { LimitCause } from '@shared/model/phase';
import type { SettingKey, Settings } from '@shared/model/settings';
import type { Grant } from '@shared/model/spending';
import type { Task } from '@shared/model/task';
import { HOUR } from '@shared/settings';
import { isIteration, type AgentStep } from '@shared/steps';
import { isLimitCause } from '@shared/task-view';
import { agentFor, agentOfJob, runsWholeLoop, settingsOf } from './settings';
import { itemOf, ownItems, update } from './task';
import type { Context, Limit } from './types';
import { workflowOf } from './workflows/registry';

export const DEFAULT_BUDGET = 25;
const ITERATIONS_PER_ITEM = 5;
const [FEWEST_ITERATIONS, MOST_ITERATIONS] = [10, 100];

/** A grant counts only under the setting that it was made for, so a number that the user sets is the cap. */
export function toLimit(base: Pick<Limit, 'allowance' | 'setting'>, used: number, grant?: Grant | null): Limit {
  return { ...base, used, cap: base.allowance + (grant?.setting === base.setting ? grant.extra : 0) };
}

export const isSpent = ({ used, cap }: Limit): boolean => used >= cap;

/** The cap after Retry: one allowance more. If even that is spent, the allowance counts from what has been used. */
export const raisedCap = ({ used, cap, allowance }: Limit): number => (cap + allowance > used ? cap : used) + allowance;

export const grantFor = (limit: Limit): Grant => ({
  setting: limit.setting,
  extra: raisedCap(limit) - limit.allowance,
});

function iterationAllowance(task: Task, settings: Settings): Pick<Limit, 'allowance' | 'setting'> {
  if (settings.maxIterations !== null) return { allowance: settings.maxIterations, setting: settings.maxIterations };
  const byItems = Math.max(task.plan.mostItems, ownItems(task).length) * ITERATIONS_PER_ITEM;
  const allowance = Math.min(MOST_ITERATIONS, Math.max(FEWEST_ITERATIONS, byItems));
  return workflowOf(task).iterationLimit?.(task, settings) ?? { allowance, setting: null };
}

export const iterationLimit = (task: Task, context: Context): Limit =>
  toLimit(iterationAllowance(task, settingsOf(task, context)), task.spending.iterations, task.spending.iterationGrant);

export function iterationsLeft(task: Task, context: Context): number {
  const { used, cap } = iterationLimit(task, context);
  return cap - used;
}

/** Whose budget a job for this item draws on: the item's own, or with null the task's. */
const payerOf = (task: Task, itemId: string | null): string | null => (workflowOf(task).budgetPerItem ? itemId : null);

/** Null if there is none. The default one does not apply to an `agent` that is on a subscription. */
export function budgetLimit(task: Task, itemId: string | null, context: Context, agent?: AgentName): Limit | null {
  const setting = settingsOf(task, context).budget;
  const allowance = setting ?? (agent && context.subscriptions.includes(agent) ? 0 : DEFAULT_BUDGET);
  if (allowance === 0) return null;
  const payer = payerOf(task, itemId);
  const used = itemOf(task, payer)?.costUsd ?? task.spending.used.costUsd ?? 0;
  const grant = task.spending.budgetGrants.find((each) => each.itemId === payer);
  return toLimit({ allowance, setting }, used, grant);
}

export interface MoneyLeft {
  dollars: number;
  /** Which cap they are what is left of. */
  under: 'budget' | 'daily-budget';
}

/** The stop for a job that has no money left under that cap. */
export const moneyStop = (task: Task, job: AgentJob, reason: MoneyLeft['under']): LimitCause => ({
  reason,
  itemId: payerOf(task, job.itemId),
});

/** What a job may still spend, under the nearer of its budget and the daily cap. Null if neither applies. */
export function moneyLeft(task: Task, job: AgentJob, context: Context): MoneyLeft | null {
  const { agent } = agentOfJob(task, job, settingsOf(task, context));
  const left = (limit: Limit | null): number => (limit ? limit.cap - limit.used : Infinity);
  const [own, today] = [left(budgetLimit(task, job.itemId, context, agent)), left(context.dailyLimit)];
  if (today < own) return { dollars: today, under: 'daily-budget' };
  return own === Infinity ? null : { dollars: own, under: 'budget' };
}

/** The limit that a stop is about, as it stands now. Null if it has been turned off. */
export function limitOf(task: Task, { reason, itemId }: LimitCause, context: Context): Limit | null {
  if (reason === 'max-iterations') return iterationLimit(task, context);
  return reason === 'budget' ? budgetLimit(task, itemId, context) : context.dailyLimit;
}

export interface SpentLimit extends LimitCause {
  limit: Limit;
}

/** For a task that a limit has stopped: that one if it is still spent, and any that would stop it again at once. */
export function limitsInTheWay(task: Task, context: Context): SpentLimit[] {
  const cause = task.stop?.cause;
  if (!cause || !isLimitCause(cause)) return [];
  const { itemId } = cause;
  const { agent } = agentFor(task, 'build', settingsOf(task, context));
  const isPayerKnown = itemId !== null || !workflowOf(task).budgetPerItem;
  const others: [LimitCause['reason'], Limit | null][] = [
    ['max-iterations', task.phase.name === 'build' ? iterationLimit(task, context) : null],
    ['budget', isPayerKnown ? budgetLimit(task, itemId, context, agent) : null],
    ['daily-budget', context.dailyLimit],
  ];
  const own = [cause.reason, limitOf(task, cause, context)] as const;
  return [own, ...others.filter(([reason]) => reason !== cause.reason)].flatMap(([reason, limit]) =>
    limit && isSpent(limit) ? [{ reason, itemId, limit }] : [],
  );
}

/** Grants one more allowance. The daily cap is not the task's to raise. */
export function withLimitRaised(task: Task, { reason, itemId, limit }: SpentLimit): Task {
  if (reason === 'daily-budget') return task;
  if (reason === 'max-iterations') return update(task, { spending: { iterationGrant: grantFor(limit) } });
  const others = task.spending.budgetGrants.filter((grant) => grant.itemId !== itemId);
  return update(task, { spending: { budgetGrants: [...others, { ...grantFor(limit), itemId }] } });
}

/** Forgets the grants on limits that have just been set, or whose setting is no longer the one they were made under. */
export function withoutLapsedGrants(task: Task, chosen: SettingKey[], context: Context): Task {
  const { iterationGrant, budgetGrants } = task.spending;
  const keepsIterations =
    !chosen.includes('maxIterations') && iterationGrant?.setting === iterationLimit(task, context).setting;
  const { budget } = settingsOf(task, context);
  return update(task, {
    spending: {
      iterationGrant: keepsIterations ? iterationGrant : null,
      budgetGrants: chosen.includes('budget') ? [] : budgetGrants.filter(({ setting }) => setting === budget),
    },
  });
}

export function runTimeout(task: Task, step: AgentStep, settings: Settings): number {
  return settings.runTimeoutMs ?? (isIteration(step) && runsWholeLoop(task, step, settings) ? 8 * HOUR : HOUR);
}

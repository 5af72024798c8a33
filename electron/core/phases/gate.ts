import type { Task } from '@shared/model/task';
import { isAskedFor, reviewModeOf } from '../goal';
import { update } from '../task';
import { approved, toPlanning } from '../transitions';
import type { Context, PhaseRule, ResultRule } from '../types';

const MAX_REPLANS = 3;

export const isPlanCritiqued = ({ plan }: Task): boolean =>
  plan.critique !== undefined && plan.critique.planVersion === plan.latest?.version;

export const isCritiqueDue = (task: Task, context: Context): boolean =>
  reviewModeOf(task, context) !== 'skip' && !isPlanCritiqued(task);

const critiqued: ResultRule<'plan-review'> = (before, { result: { failure, verdict, body } }, context) => {
  if (failure) return before;
  const { latest, replans = 0 } = before.plan;
  const critique = { planVersion: latest?.version ?? 0, approved: verdict === 'APPROVED', text: body };
  const task = update(before, { plan: { critique } });
  if (reviewModeOf(task, context) !== 'auto') return task;
  if (critique.approved) return approved(task, 'agent');
  if (verdict !== 'NEEDS_ITERATION' || replans >= MAX_REPLANS) return task;
  return toPlanning(update(task, { plan: { replans: replans + 1, feedback: body } }));
};

/** The plan waits for approval. An agent may read it first, to approve it or to advise a person. */
export const gatePhase: PhaseRule = {
  next(task, context) {
    const isDue = isCritiqueDue(task, context) && isAskedFor(task, 'plan-review') && task.loop.mode !== 'off';
    return { task, jobs: isDue ? [{ step: 'plan-review' }] : [] };
  },
  ended: { 'plan-review': critiqued },
};

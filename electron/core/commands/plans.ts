import type { PlanFile } from '@shared/model/plan';
import type { Task } from '@shared/model/task';
import { PLAN_FILE } from '@shared/words';
import { isAgentJob, requireNoOperation, withJobChanged } from '../jobs';
import { withStopLifted } from '../lift-stop';
import { canApprove, statusInWords } from '../status';
import { refuse, update } from '../task';
import { approved, toPlanning, withNewPlan } from '../transitions';
import type { Context } from '../types';
import { choosingLoop, requireSpec } from './running';

function requireGate(task: Task, action: string): void {
  if (!canApprove(task)) refuse(`${action} needs a plan that waits for approval, but the task ${statusInWords(task)}.`);
  requireNoOperation(task);
}

export function requireVersion({ plan }: Task, version: number | undefined): void {
  if (version !== undefined && version !== plan.latest?.version)
    refuse(`The plan has changed: version ${plan.latest?.version} has replaced version ${version}. Read it first.`);
}

export function approve(task: Task, version: number | undefined, context: Context): Task {
  requireGate(task, 'Approving');
  requireVersion(task, version);
  return approved(withStopLifted(task, context), 'person');
}

export function replan(task: Task, feedback: string | undefined, context: Context): Task {
  requireGate(task, 'Planning again');
  requireSpec(task);
  return toPlanning(
    update(choosingLoop(withStopLifted(task, context), context), {
      plan: { feedback: feedback ?? task.plan.feedback },
    }),
  );
}

export function editPlan(task: Task, version: number, plan: Omit<PlanFile, 'path'>): Task {
  requireGate(task, 'Editing the plan');
  requireVersion(task, version);
  if (plan.markdown.trim() === '') refuse('A plan cannot be empty.');
  const edited = withNewPlan(task, { ...plan, path: task.plan.working?.path ?? PLAN_FILE }, 'person');
  return update(edited, { phase: { name: 'gate' }, stop: null });
}

export function reviewNow(task: Task): Task {
  const job = task.jobs.filter(isAgentJob).find(({ hasDraftedPlan }) => hasDraftedPlan);
  return job ? withJobChanged(task, job.id, { wrapUp: true }) : refuse('No plan has been written yet.');
}

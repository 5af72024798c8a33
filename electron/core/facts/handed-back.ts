import type { CommitRange } from '@shared/model/phase';
import type { PlanFile } from '@shared/model/plan';
import type { Task } from '@shared/model/task';
import { code } from '@shared/text';
import { withProblem } from '../jobs';
import { withStopLifted } from '../lift-stop';
import { isSpent, iterationLimit } from '../limits';
import { openItemsOf } from '../plan-parts';
import { statusOf } from '../status';
import { claimIn, itemsOf, ownsItems, withWorkspace } from '../task';
import { enter, withFeedback, withNewPlan, withWorkingPlan } from '../transitions';
import type { Context, ResultRule } from '../types';

/** Before its approval an edited plan is a new version, which a person has to approve like any other. */
function withTheirPlan(task: Task, plan: PlanFile | null): Task {
  if (!plan || plan.markdown === task.plan.working?.markdown) return task;
  if (task.plan.approval) return withWorkingPlan(task, plan);
  const isPlanning = task.phase.name === 'plan' || task.phase.name === 'gate';
  return isPlanning ? enter(withNewPlan(task, plan, 'person'), { name: 'gate' }) : task;
}

const aboutTheirWork = ({ from, to }: CommitRange): string =>
  `A person has worked on this in a terminal. Keep what they did, which ${code(`git diff ${from.slice(0, 12)} ${to.slice(0, 12)}`)} shows, and go on from there.`;

/** Where the task goes on, now that a person has changed its work. */
function afterTheirWork(task: Task, range: CommitRange, context: Context): Task {
  const { phase, plan, inbox } = task;
  const told = withFeedback(task, [inbox.feedback, aboutTheirWork(range)].filter(Boolean).join('\n\n'));
  const proving = enter(task, { name: 'check', claim: plan.approval ? 'agent' : 'person' });
  if (phase.name === 'finished' || claimIn(phase)) return proving;
  if (phase.name !== 'build') return task;
  // They may have finished it. If the loop has no iteration left, only the checks can tell.
  const isTicked = itemsOf(task).length > 0 && openItemsOf(task).length === 0;
  return !ownsItems(task) && (isTicked || isSpent(iterationLimit(task, context))) ? proving : told;
}

export const takeOverEnded: ResultRule<'take-over'> = (before, { job, result }, context) => {
  const { range, hasEdits, plan, failure } = result;
  const task = withTheirPlan(withWorkspace(before, { head: { commit: range.to, hasEdits } }), plan);
  if (failure) return withProblem(task, 'error', failure);
  if (task.phase.name === 'idle' || task.phase.name === 'done') return task;

  const hasChanged = range.from !== range.to || hasEdits;
  if (!hasChanged && task.phase.name === 'finished' && !task.stop) return task;
  // The next agent does not see the conversation, so an answer that left no trace in the work has to be given again.
  if (!hasChanged && task.stop?.cause.reason === 'needs-input') return task;
  // To look in on a failed card and leave is no Retry.
  if (!hasChanged && !job.wrapUp && statusOf(task) === 'failed') return task;
  const lifted = withStopLifted(task, context);
  return hasChanged ? afterTheirWork(lifted, range, context) : lifted;
};

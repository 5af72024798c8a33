import type { Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { keysOf } from '@shared/settings';
import type { WorkflowName } from '@shared/words';
import { withAttached, withDetached } from '../attachments';
import { withChoicesApplied } from '../choices';
import type { Edit } from '../events';
import { requireNoOperation } from '../jobs';
import { newFlow, requireWritten } from '../new-task';
import { withSpecChanged } from '../phases/opinion';
import { settingsOf, without, withoutPipelineFlags } from '../settings';
import { hasJobs } from '../status';
import { isMerged, ownsItems, refuse, stackedOn, update, withWorkspace } from '../task';
import type { Context } from '../types';
import { verify } from './rework';

/** Points a started task at another base. Finished work is proven again against it. */
export function retargeted(before: Task, base: string, context: Context): Task {
  if (isMerged(before)) return before;
  const task = withWorkspace(before, { base, conflicts: [] });
  const isWaiting = task.phase.name === 'finished' && !hasJobs(task) && task.deletedAt === null;
  return isWaiting ? verify(task, context) : task;
}

/** The base that an edit of the settings asks for, if it says anything about that. */
export const baseAskedFor = ({ settings, unset }: Edit, projectSettings: Settings): string | undefined =>
  unset?.includes('base') ? projectSettings.base : settings?.base;

function requireRetargetable(task: Task): void {
  if (isMerged(task)) refuse('The task is merged, so its base cannot be changed.');
  if (task.delivery.pullRequest?.state === 'open')
    refuse('The task has an open pull request for its base. Close that before you change the base.');
  if (stackedOn(task).length > 0) refuse('The task builds on work that is not merged, so it keeps the base of that.');
  if (!task.workspace && task.jobs.some(({ running }) => running))
    refuse("The task's branch is being made. Change the base in a moment.");
  requireNoOperation(task);
}

function withWorkflow(task: Task, name: WorkflowName | undefined): Task {
  if (name === undefined || name === task.flow.name) return task;
  if (task.phase.name !== 'idle' || ownsItems(task))
    refuse('The workflow can be changed only in Backlog, and not for an imported or split card.');
  return { ...task, flow: newFlow(requireWritten(name)) };
}

export function edit(before: Task, change: Edit, context: Context): Task {
  const attached = withAttached(withDetached(before, change.detach), change.attachments, 'spec');
  const written = update(withWorkflow(attached, change.workflow), { brief: change.brief ?? {} });
  const edited = written.brief.spec === before.brief.spec ? written : withSpecChanged(written);
  const { settings = {}, unset = [] } = change;
  const keys = [...keysOf(settings), ...unset];
  if (keys.length === 0) return edited;

  const own = without({ ...before.brief.settings, ...settings }, unset);
  const chosen = update(withoutPipelineFlags(edited, keys), { brief: { settings: own } });
  const task = withChoicesApplied(chosen, keys, context);
  const base = baseAskedFor(change, context.projectSettings);
  if (base === undefined || base === settingsOf(before, context).base) return task;
  requireRetargetable(task);
  return task.workspace ? retargeted(task, base, context) : task;
}

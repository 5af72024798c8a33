import type { Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import type { WorkflowName } from '@shared/words';
import type { Edit } from '../events';
import { dropJobs, requireNoOperation } from '../jobs';
import { withoutLapsedGrants } from '../limits';
import { newFlow, requireWritten } from '../new-task';
import { settingsOf, withoutPipelineFlags } from '../settings';
import { hasJobs } from '../status';
import { isMerged, ownsItems, refuse, update, withWorkspace } from '../task';
import type { Context } from '../types';
import { mergeObstacle } from '../workflows/position';
import { verify } from './rework';

/** Makes what the task holds or has begun agree with its settings, which have just changed. */
export function withSettingsApplied(before: Task, context: Context): Task {
  const task = withoutLapsedGrants(before, context);
  const mergesUnasked = task.jobs.some((job) => 'consent' in job && job.consent === 'automatic');
  return mergesUnasked && mergeObstacle(task, context) ? dropJobs(task) : task;
}

/** A later choice for the project wins over an earlier flag of the `pipeline` command. */
export const projectChanged = (task: Task, keys: string[], context: Context): Task =>
  withSettingsApplied(withoutPipelineFlags(task, keys), context);

/** Points a started task at another base. Finished work is proven again against it. */
export function retargeted(before: Task, base: string, context: Context): Task {
  if (isMerged(before)) return before;
  const task = withWorkspace(before, { base, conflicts: [] });
  const isWaiting = task.phase.name === 'finished' && !hasJobs(task) && task.deletedAt === null;
  return isWaiting ? verify(task, context) : task;
}

/** The base that an edit of the settings asks for, if it says anything about that. */
export const baseAskedFor = ({ settings, replacesSettings }: Edit, projectSettings: Settings): string | undefined =>
  settings?.base ?? (settings && replacesSettings ? projectSettings.base : undefined);

function requireRetargetable(task: Task): void {
  if (isMerged(task)) refuse('The task is merged, so its base cannot be changed.');
  if (task.delivery.pullRequest?.state === 'open')
    refuse('The task has an open pull request for its base. Close that before you change the base.');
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
  const edited = update(withWorkflow(before, change.workflow), { brief: change.brief ?? {} });
  const { settings, replacesSettings } = change;
  if (!settings) return edited;

  const chosen = update(withoutPipelineFlags(edited, replacesSettings ? undefined : Object.keys(settings)), {
    brief: { settings: replacesSettings ? settings : { ...before.brief.settings, ...settings } },
  });
  const task = withSettingsApplied(chosen, context);
  const base = baseAskedFor(change, context.projectSettings);
  if (base === undefined || base === settingsOf(before, context).base) return task;
  requireRetargetable(task);
  return task.workspace ? retargeted(task, base, context) : task;
}

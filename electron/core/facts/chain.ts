// What the tasks that one waits for mean to it.
import type { StopCause } from '@shared/model/phase';
import type { Task } from '@shared/model/task';
import { advance } from '../advance';
import { blockIn, needsRestacking, type Footing } from '../dependencies';
import { withNotice, withoutNotices } from '../notices';
import { withConflictNote } from '../operations';
import { hasJobs } from '../status';
import { claimIn, stackedOn, update, withWorkspace } from '../task';
import { enter, reopenedByApp } from '../transitions';
import type { Context } from '../types';

const CLEAR: StopCause = {
  reason: 'blocked',
  message: 'The task that it waited for is no longer in its way. Retry carries on.',
  dependency: 'clear',
};

export const withoutChainNotices = (task: Task): Task => withoutNotices(task, 'below-stopped', 'below-at-work');

/** Keeps the words of such a stop true. Only a task that was promised to go on by itself does so. */
function withBlockRestated(task: Task, stop: NonNullable<Task['stop']>, footing: Footing, context: Context): Task {
  const block = blockIn(footing);
  const wasHeldUp = 'dependency' in stop.cause && stop.cause.dependency === 'stalled';
  if (!block && wasHeldUp) return advance({ ...task, stop: null }, context);
  const cause = block ?? CLEAR;
  return JSON.stringify(cause) === JSON.stringify(stop.cause) ? task : { ...task, stop: { ...stop, cause } };
}

function withWordFromBelow(task: Task, { kind, why }: Exclude<Footing, { kind: 'ready' }>): Task {
  if (stackedOn(task).length === 0) return task;
  const next =
    kind === 'lost'
      ? 'Bring that back, or stop waiting for it in the Spec tab, which takes its work off this branch.'
      : 'It is brought up to date when that has changed.';
  const [told, other] =
    kind === 'waiting' ? (['below-at-work', 'below-stopped'] as const) : (['below-stopped', 'below-at-work'] as const);
  return withNotice(withoutNotices(task, other), { kind: told, message: `It builds on ${why}. ${next}` });
}

export function footingSeen(before: Task, footing: Footing, context: Context): Task {
  const { stop, phase, plan, workspace, deletedAt } = before;
  if (hasJobs(before) || deletedAt !== null) return before;
  if (stop) return 'dependency' in stop.cause ? withBlockRestated(before, stop, footing, context) : before;
  if (phase.name !== 'finished') return before;
  if (footing.kind !== 'ready') return withWordFromBelow(before, footing);
  const task = withoutChainNotices(before);
  // A person who is editing the worktree is not interrupted. The checks that they run next catch up.
  if (!needsRestacking(task, footing.on) || workspace?.head?.hasEdits) return task;
  return advance(reopenedByApp(task, { name: 'check', claim: plan.approval ? 'agent' : 'person' }), context);
}

/** Bringing the branch up to date has left conflicts, so a builder comes before any proof. */
export function restackConflicted(before: Task, conflicts: string[], context: Context): Task {
  const task = withConflictNote(withWorkspace(before, { conflicts }), 'the work that it builds on', conflicts);
  if (claimIn(task.phase) === null || !task.plan.approval) return task;
  return advance(enter(update(task, { jobs: [] }), { name: 'build' }), context);
}

import { isComplete } from '@shared/item';
import type { Phase, StopCause } from '@shared/model/phase';
import type { Approval, PlanFile, PlanVersion } from '@shared/model/plan';
import type { Task } from '@shared/model/task';
import type { StopReason } from '@shared/stops';
import { dropJobs } from './jobs';
import { followingPlan, withRewrittenOpen } from './plan-parts';
import { columnOf } from './status';
import { claimIn, isFinished, mapItems, ownsItems, update } from './task';
import { isAccepted } from './verification';

/** The first reason to stop is the one that is kept. */
export const stopWith = (task: Task, cause: StopCause, during = task.phase): Task =>
  task.stop ? task : { ...task, stop: { cause, during } };

export const halt = (task: Task, reason: StopReason, message: string, during = task.phase): Task =>
  stopWith(task, { reason, message }, during);

export const pausedByPerson = (task: Task, during = task.phase): Task => halt(task, 'paused', 'Paused by you.', during);

export const enter = (task: Task, phase: Phase): Task => ({ ...task, phase });

export const withFeedback = (task: Task, feedback: string | null): Task => update(task, { inbox: { feedback } });

export const withNote = (task: Task, text: string): Task =>
  update(task, { inbox: { notes: [...task.inbox.notes, { text, carriedBy: null }] } });

export function withWorkingPlan(task: Task, file: PlanFile, overwrite = false): Task {
  const ticked = file.items.filter(isComplete).map(({ title }) => title);
  return update(task, {
    plan: {
      working: { ...file, overwrite },
      tickedTitles: [...new Set([...task.plan.tickedTitles, ...ticked])],
      mostItems: ownsItems(task) ? 0 : Math.max(task.plan.mostItems, file.items.length),
    },
  });
}

export function withNewPlan(task: Task, written: PlanFile, author: PlanVersion['author']): Task {
  const file = author === 'person' ? withRewrittenOpen(task, written) : written;
  const { latest, feedback } = task.plan;
  const proposal = { version: (latest?.version ?? 0) + 1, markdown: file.markdown, author, feedback };
  const fresh = update(task, { plan: { latest: proposal, feedback: null, tickedTitles: [], mostItems: 0 } });
  return withWorkingPlan(fresh, file, author === 'person');
}

/** Has the next run see the master copy of the plan, whatever has been done to the file since. */
const restoringPlan = (task: Task): Task =>
  update(task, { plan: { working: task.plan.working && { ...task.plan.working, overwrite: true } } });

/** What is approved next is the plan as the builders have left it, so that becomes a version which a person can read. */
export function withoutApproval(task: Task): Task {
  const { latest, working } = task.plan;
  if (!latest || !working || working.markdown === latest.markdown) return update(task, { plan: { approval: null } });
  const left = {
    version: latest.version + 1,
    markdown: working.markdown,
    author: 'agent',
    feedback: null,
    isProgress: true,
  } as const;
  return update(task, { plan: { approval: null, latest: left } });
}

export const toPlanning = (task: Task): Task =>
  update(restoringPlan(withoutApproval(task)), { phase: { name: 'plan' }, inbox: { feedback: null } });

/** Begins a round of building, with all its iterations before it. Without an approval, that leads back to the gate. */
export const toBuilding = (task: Task): Task =>
  update(task, {
    phase: { name: 'build' },
    loop: { returns: {}, updates: 0 },
    spending: { iterations: 0, iterationGrant: null },
  });

/** Takes finished work up again with nobody asking. It is the same round, so the task's limits go on counting. */
export const reopenedByApp = (task: Task, phase: Phase): Task =>
  update(task, { phase, loop: { mode: 'on', noProgress: 0, failures: 0 }, delivery: { problem: null } });

/** A person has just asked for a build, which is approval enough. */
export const withConsent = (task: Task): Task =>
  update(task, { plan: { approval: task.plan.approval ?? { version: null } } });

export const approved = (task: Task, by: NonNullable<Approval['by']>): Task =>
  toBuilding(
    update(restoringPlan(followingPlan(task)), {
      plan: { feedback: null, approval: { version: task.plan.latest?.version ?? null, by } },
    }),
  );

/** Ends all work, and leaves the task in a phase in which nothing runs. */
export const restingIn = (task: Task, phase: Phase): Task =>
  update(dropJobs(task), {
    phase,
    stop: null,
    loop: { mode: 'off' },
    queue: { startAt: undefined },
    delivery: { problem: null },
  });

/** Where a task that is cancelled now would have to go on from, so that nothing is done or paid for twice. */
function resumePoint(task: Task): Extract<Phase, { name: 'idle' }>['resumeAt'] {
  const { phase, plan } = task;
  if (phase.name === 'idle') return phase.resumeAt;
  if (phase.name === 'gate' || (phase.name === 'plan' && plan.latest)) return 'gate';
  if (isAccepted(task) || claimIn(phase) === 'agent') return 'check';
  return plan.approval && task.workspace ? 'build' : null;
}

export function cancelled(task: Task): Task {
  // An item keeps its step and its work, so that a later start goes on from there.
  const rested = mapItems(task, (item) =>
    item.status === 'in_progress' ? { ...item, status: 'pending', attempts: 0 } : item,
  );
  return restingIn(rested, { name: 'idle', resumeAt: resumePoint(task) });
}

export const markedDone = (task: Task): Task => restingIn(task, { name: 'done', wasFinished: isAccepted(task) });

/** Whether a review could ask for changes. */
export const hasWorkToChange = (task: Task): boolean =>
  task.workspace !== null && (task.plan.approval !== null || isFinished(task) || columnOf(task) === 'review');

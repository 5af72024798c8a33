import { isComplete, type Item } from '@shared/item';
import { Refusal } from '@shared/refusal';
import type { StopReason } from '@shared/stops';
import { ownsItems, type Counters, type Stage, type Task } from '@shared/task';
import type { Column, RalphStatus } from '@shared/words';
import type { Context, FoundPlan } from './types';

export function refuse(message: string): never {
  throw new Refusal(message);
}

/** The first reason to stop is the one that is kept. */
export const halt = (task: Task, reason: StopReason, message: string): Task => ({
  ...task,
  stop: task.stop ?? { reason, message },
});

export const pausedByPerson = (task: Task): Task => halt(task, 'paused', 'Paused by you.');

export const counted = (task: Task, counters: Partial<Counters>): Task => ({
  ...task,
  counters: { ...task.counters, ...counters },
});

export const withItem = (task: Task, id: string, change: Partial<Item>): Task => ({
  ...task,
  items: task.items.map((item) => (item.id === id ? { ...item, ...change } : item)),
});

export const itemOf = (task: Task, id: string | null): Item | undefined => task.items.find((item) => item.id === id);

export function withWorkingPlan(task: Task, plan: FoundPlan, overwrite = false): Task {
  const items = ownsItems(task) ? task.items : plan.items;
  return {
    ...counted(task, { mostItems: Math.max(task.counters.mostItems, items.length) }),
    items,
    tickedTitles: [...new Set([...task.tickedTitles, ...plan.items.filter(isComplete).map(({ title }) => title)])],
    workingPlan: { markdown: plan.markdown, path: plan.path, overwrite },
  };
}

export function withNewPlan(task: Task, plan: FoundPlan, author: 'agent' | 'person'): Task {
  const version = (task.plan?.version ?? 0) + 1;
  return {
    ...withWorkingPlan(counted({ ...task, tickedTitles: [] }, { mostItems: 0 }), plan, author === 'person'),
    plan: { version, markdown: plan.markdown, author, feedback: task.planFeedback },
    planFeedback: null,
  };
}

export function withNote(task: Task, text: string): Task {
  const id = task.counters.notes + 1;
  return { ...counted(task, { notes: id }), notes: [...task.notes, { id, text, carriedBy: null }] };
}

const PLACES: Record<Stage, [Column, RalphStatus]> = {
  idle: ['backlog', 'none'],
  analyse: ['research', 'none'],
  research: ['research', 'none'],
  plan: ['planning', 'planning'],
  gate: ['plan-review', 'awaitingapproval'],
  build: ['building', 'building'],
  check: ['building', 'building'],
  review: ['review', 'building'],
  finished: ['review', 'completed'],
};

/** Puts the card in the column, and gives it the status, that its stage calls for. */
export function place(task: Task): Task {
  const [column, ralphStatus] = PLACES[task.stage];
  if (task.stage === 'check' && task.claim === 'person') return { ...task, column: 'review', ralphStatus };
  if (task.stage === 'finished' && task.column === 'done') return { ...task, ralphStatus };
  // While an agent reviews the plan there is nothing for a person to approve yet.
  if (task.stage === 'gate' && task.jobs.length > 0) return { ...task, column, ralphStatus: 'planning' };
  return { ...task, column, ralphStatus };
}

/** Gives up all jobs, whose processes the engine then ends. */
export const dropJobs = (task: Task): Task => ({
  ...task,
  jobs: [],
  errand: null,
  hold: null,
  pauseRequested: false,
  planDrafted: false,
  progress: null,
});

/** Lifts a stop: the streaks begin again, and a limit that ran out is granted once more. */
export function wake(task: Task, context: Context): Task {
  const reason = task.stop?.reason;
  const { iterations, budget, daily } = task.allowance;
  const retried = (item: Item): Item =>
    item.status === 'blocked'
      ? { ...item, status: 'pending', attempts: 0, fixes: 0 }
      : { ...item, attempts: reason === 'max-iterations' ? 0 : item.attempts };
  return {
    ...counted(task, { noProgress: 0, failures: 0, backoffs: 0, badAnswers: 0 }),
    stop: null,
    problem: null,
    loop: 'on',
    pauseRequested: false,
    queuedAt: context.now,
    items: reason === 'blocked' || reason === 'max-iterations' ? task.items.map(retried) : task.items,
    pipeline: task.pipeline && { ...task.pipeline, only: null, passes: 1 },
    allowance: {
      iterations: iterations + Number(reason === 'max-iterations'),
      budget: budget + Number(reason === 'budget'),
      daily:
        reason === 'daily-budget'
          ? { day: context.today, times: (daily?.day === context.today ? daily.times : 1) + 1 }
          : daily,
    },
  };
}

export function toPlanning(task: Task): Task {
  return {
    ...task,
    stage: 'plan',
    consent: false,
    approvedVersion: null,
    verified: false,
    feedback: null,
    workingPlan: task.workingPlan && { ...task.workingPlan, overwrite: true },
  };
}

/** Begins a round of building, with all its iterations before it. */
export function toBuilding(task: Task): Task {
  return {
    ...counted(task, { spent: 0 }),
    allowance: { ...task.allowance, iterations: 1 },
    stage: 'build',
    verified: false,
  };
}

/** The same, where a person has just asked for a build. Without that, building leads back to the plan gate. */
export const consenting = (task: Task): Task => toBuilding({ ...task, consent: true });

/** What is built is the master copy of the plan, whatever a reviewer has done to the file since. */
export const approved = (task: Task): Task =>
  consenting({
    ...task,
    approvedVersion: task.plan?.version ?? null,
    workingPlan: task.workingPlan && { ...task.workingPlan, overwrite: true },
  });

export function cancelled(task: Task): Task {
  // An item keeps its step and its work, so that a later start goes on from there.
  const rested = (item: Item): Item =>
    item.status === 'in_progress' ? { ...item, status: 'pending', attempts: 0 } : item;
  return place({
    ...dropJobs(task),
    items: task.items.map(rested),
    stage: 'idle',
    loop: 'off',
    stop: null,
    problem: null,
    claim: null,
    verified: false,
  });
}

export const markedDone = (task: Task): Task =>
  place({ ...dropJobs(task), stage: 'finished', column: 'done', loop: 'off', stop: null, problem: null });

import type { Hold, Job, Task, Usage } from '@shared/task';
import { isIteration } from '@shared/words';
import { errandEnded } from './errands';
import { ruleOf } from './workflows/registry';
import { runEnded } from './run-ended';
import { counted, dropJobs, halt, itemOf, pausedByPerson, withItem } from './state';
import type { Context, JobResult } from './types';

export const withJobChanged = (task: Task, id: number, change: Partial<Job>): Task => ({
  ...task,
  jobs: task.jobs.map((job) => (job.id === id ? { ...job, ...change } : job)),
});

export const isSameHold = (a: Hold | null, b: Hold | null): boolean => a?.kind === b?.kind && a?.until === b?.until;

function numbered(task: Task, job: Job): Task {
  // A run that is repeated after a usage limit or a back-off keeps its number.
  if (job.iteration !== null) return task;
  const { iteration, spent, steps } = task.counters;
  if (isIteration(job.step)) {
    return withJobChanged(counted(task, { iteration: iteration + 1, spent: spent + 1 }), job.id, {
      iteration: iteration + 1,
    });
  }
  const key = `${job.step}:${job.itemId ?? ''}`;
  const number = (steps[key] ?? 0) + 1;
  return withJobChanged(counted(task, { steps: { ...steps, [key]: number } }), job.id, { iteration: number });
}

/** Records, before an agent's process starts, its number, its column and the notes that it is given. */
export function spawning(before: Task, job: Job): Task {
  const task = withJobChanged(numbered(before, job), job.id, { spawnedColumn: before.column });
  const isCarried = (jobId: number | null): boolean => task.jobs.some(({ id }) => id === jobId);
  // Notes are for whoever does the work, not for those who judge it.

  const judges = job.step === 'review' || job.step === 'plan-review' || job.step === 'verify';
  return {
    ...task,
    progress: null,
    notes: task.notes.map((note) => (!judges && !isCarried(note.carriedBy) ? { ...note, carriedBy: job.id } : note)),
    workingPlan: task.workingPlan && {
      ...task.workingPlan,
      overwrite: task.workingPlan.overwrite && !isIteration(job.step),
    },
  };
}

export function jobEnded(before: Task, job: Job, result: JobResult, context: Context): Task {
  const task = { ...before, jobs: before.jobs.filter((other) => other !== job), planDrafted: false };
  if (task.errand?.step === job.step) return errandEnded(task, task.errand, result, context);
  if (result.kind === 'halted') return { ...task, stop: task.stop ?? result.stop };
  if (result.kind === 'agent') return runEnded(task, job, result, context);
  return ruleOf(task, job.stage).absorb(task, job, result, context);
}

/** Money is spent whether or not the run's result still counts. */
export function spent(before: Task, itemId: string | null, { tokens, costUsd }: Usage): Task {
  const item = itemOf(before, itemId);
  const task = item ? withItem(before, item.id, { costUsd: item.costUsd + (costUsd ?? 0) }) : before;
  const total = costUsd === null ? task.usage.costUsd : (task.usage.costUsd ?? 0) + costUsd;
  return { ...task, usage: { tokens: task.usage.tokens + tokens, costUsd: total } };
}

/** The app quit or died. A task that only waits for a time or for another task goes on waiting. */
export function interrupted(task: Task): Task {
  if (task.jobs.length === 0 || task.activity === 'waiting') return task;
  if (task.errand)
    return {
      ...dropJobs(task),
      problem: `Ralphboard stopped during the ${task.errand.step}. Nothing was lost; try again.`,
    };
  if (task.pauseRequested) return pausedByPerson(dropJobs(task));
  return halt(dropJobs(task), 'interrupted', 'Ralphboard stopped while this was running. The work is saved.');
}

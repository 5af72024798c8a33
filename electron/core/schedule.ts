import type { Hold, Job, Task } from '@shared/task';
import { isAgentStep } from '@shared/words';

/** A job whose processes may be alive. It holds its worktree and its slot until they are confirmed dead. */
export interface Occupant {
  taskId: string;
  projectId: string;
  job: Job;
}

export interface Candidate {
  task: Task;
  concurrency: number;
  dependenciesMerged: boolean;
  /** Until when a usage limit holds the agent of this job; 0 if none does. */
  heldUntil(job: Job): number;
}

export interface Schedule {
  launch: Occupant[];
  /** For every task that has jobs but gets none running: why. */
  holds: Map<string, Hold>;
}

const laneOf = (job: Job): string | null => (job.isolated ? job.itemId : null);

/** Decides which jobs start now. One writer per worktree, and no more agents than the limits allow. */
export function schedule(candidates: Candidate[], occupants: Occupant[], now: number): Schedule {
  const busy = [...occupants];
  const result: Schedule = { launch: [], holds: new Map() };
  // Projects share the machine, so together they get the largest of their limits, not the sum.
  const overall = Math.max(0, ...candidates.map(({ concurrency }) => concurrency));

  function holdOf({ task, concurrency, dependenciesMerged, heldUntil }: Candidate, job: Job): Hold | null {
    if (!dependenciesMerged && !task.errand) return { kind: 'dependency', until: null };
    if (job.notBefore > now) return { kind: 'backoff', until: job.notBefore };
    if (!isAgentStep(job.step)) return null;
    if (heldUntil(job) > now) return { kind: 'usage-limit', until: heldUntil(job) };
    const agents = busy.filter((other) => isAgentStep(other.job.step));
    const inProject = agents.filter(({ projectId }) => projectId === task.projectId);
    return agents.length >= overall || inProject.length >= concurrency ? { kind: 'slot', until: null } : null;
  }

  for (const candidate of candidates.toSorted((a, b) => a.task.queuedAt - b.task.queuedAt)) {
    const { task } = candidate;
    const isWanted = (job: Job): boolean => task.jobs.some(({ id }) => id === job.id);
    for (const job of task.jobs) {
      const own = busy.filter(({ taskId }) => taskId === task.id);
      if (job.running || own.some((other) => !isWanted(other.job) || laneOf(other.job) === laneOf(job))) continue;
      const hold = holdOf(candidate, job);
      if (hold) {
        result.holds.set(task.id, hold);
      } else {
        const occupant = { taskId: task.id, projectId: task.projectId, job };
        busy.push(occupant);
        result.launch.push(occupant);
      }
    }
    if (busy.some(({ taskId }) => taskId === task.id)) result.holds.delete(task.id);
  }
  return result;
}

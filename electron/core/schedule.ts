import type { AgentJob, Hold, Job } from '@shared/model/job';
import type { Task } from '@shared/model/task';
import { isOperationStep } from '@shared/steps';
import { isAgentJob } from './jobs';

/** A job whose processes may be alive. It holds its worktree and its slot until they are confirmed dead. */
export interface Occupant {
  taskId: string;
  projectId: string;
  job: Job;
}

export interface Candidate {
  task: Task;
  concurrency: number;
  /** A task that it depends on has not been merged. */
  awaitsMerge: boolean;
  /** Processes of one of its earlier runs could not be ended. */
  hasSurvivors: boolean;
  /** Until when a usage limit holds the agent of this job; 0 if none does. */
  heldUntil(job: AgentJob): number;
}

export interface Schedule {
  launch: Occupant[];
  /** For every task that has jobs but gets none running: why. */
  holds: Map<string, Hold>;
}

/** Names the worktree that a job runs in: by its item, or with null the task's own. */
const worktreeOf = (job: Job): string | null => (job.isolated ? job.itemId : null);

export const isSameHold = (a: Hold | null, b: Hold | null): boolean => a?.kind === b?.kind && a?.until === b?.until;

/** Decides which jobs start now. One writer per worktree, and no more agents than the limits allow. */
export function schedule(candidates: Candidate[], occupants: Occupant[], now: number): Schedule {
  const busy = [...occupants];
  const result: Schedule = { launch: [], holds: new Map() };
  // Projects share the machine, so together they get the largest of their limits, not the sum.
  const overall = Math.max(0, ...candidates.map(({ concurrency }) => concurrency));

  function holdOf({ task, concurrency, awaitsMerge, hasSurvivors, heldUntil }: Candidate, job: Job): Hold | null {
    if (hasSurvivors) return { kind: 'processes', until: null };
    if (awaitsMerge && !isOperationStep(job.step)) return { kind: 'dependency', until: null };
    if (job.notBefore > now) return { kind: 'backoff', until: job.notBefore };
    if (!isAgentJob(job)) return null;
    if (heldUntil(job) > now) return { kind: 'usage-limit', until: heldUntil(job) };
    const agents = busy.filter((other) => isAgentJob(other.job));
    const inProject = agents.filter(({ projectId }) => projectId === task.projectId);
    return agents.length >= overall || inProject.length >= concurrency ? { kind: 'slot', until: null } : null;
  }

  for (const candidate of candidates.toSorted((a, b) => a.task.queue.since - b.task.queue.since)) {
    const { task } = candidate;
    const isBeingEnded = ({ job }: Occupant): boolean => !task.jobs.some(({ id }) => id === job.id);
    for (const job of task.jobs) {
      const own = busy.filter(({ taskId }) => taskId === task.id);
      const isInTheWay = (other: Occupant): boolean => isBeingEnded(other) || worktreeOf(other.job) === worktreeOf(job);
      if (job.running || own.some(isInTheWay)) continue;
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

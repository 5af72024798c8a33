import type { AgentJob, Hold, Job } from '@shared/model/job';
import type { Task } from '@shared/model/task';
import { isOperationStep } from '@shared/steps';
import { rankOf } from '@shared/words';
import { isAgentJob } from './jobs';

/** A job whose processes may be alive. It holds its worktree and its slot until they are confirmed dead. */
export interface Occupant {
  taskId: string;
  projectId: string;
  job: Job;
  /** The fallback agent does it. */
  isFallback?: boolean;
}

export interface Candidate {
  task: Task;
  concurrency: number;
  /** A task that it depends on has not come far enough. */
  awaitsOthers: boolean;
  /** Processes of one of its earlier runs could not be ended. */
  hasSurvivors: boolean;
  hasFallback: boolean;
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

/** By priority, and then by how long they have waited. A task is as urgent as any that waits for it. */
function inTurn(candidates: Candidate[]): Candidate[] {
  const byId = new Map(candidates.map(({ task }) => [task.id, task]));
  const ranks = new Map<string, number>();
  function urge(task: Task | undefined, rank: number): void {
    if (!task || rank >= (ranks.get(task.id) ?? Infinity)) return;
    ranks.set(task.id, rank);
    for (const id of task.brief.after) urge(byId.get(id), rank);
  }
  for (const { task } of candidates) urge(task, rankOf(task.brief.priority));
  const rank = ({ task }: Candidate): number => ranks.get(task.id) ?? 0;
  return candidates.toSorted((a, b) => rank(a) - rank(b) || a.task.queue.since - b.task.queue.since);
}

/** When the first of the agents that may do the job is free of its usage limit. */
const freeAt = ({ heldUntil, hasFallback }: Candidate, job: AgentJob): number =>
  Math.min(heldUntil(job), hasFallback ? heldUntil({ ...job, isFallback: true }) : Infinity);

/** Decides which jobs start now. One writer per worktree, and no more agents than the limits allow. */
export function schedule(candidates: Candidate[], occupants: Occupant[], now: number): Schedule {
  const busy = [...occupants];
  const result: Schedule = { launch: [], holds: new Map() };
  // Projects share the machine, so together they get the largest of their limits, not the sum.
  const overall = Math.max(0, ...candidates.map(({ concurrency }) => concurrency));

  function holdOf(candidate: Candidate, job: Job): Hold | null {
    const { task, concurrency, awaitsOthers, hasSurvivors } = candidate;
    const { startAt = 0 } = task.queue;
    if (startAt > now && !isOperationStep(job.step)) return { kind: 'scheduled', until: startAt };
    if (hasSurvivors) return { kind: 'processes', until: null };
    if (awaitsOthers && !isOperationStep(job.step)) return { kind: 'dependency', until: null };
    if (job.notBefore > now) return { kind: 'backoff', until: job.notBefore };
    if (!isAgentJob(job)) return null;
    if (freeAt(candidate, job) > now) return { kind: 'usage-limit', until: freeAt(candidate, job) };
    const agents = busy.filter((other) => isAgentJob(other.job));
    const inProject = agents.filter(({ projectId }) => projectId === task.projectId);
    return agents.length >= overall || inProject.length >= concurrency ? { kind: 'slot', until: null } : null;
  }

  for (const candidate of inTurn(candidates)) {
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
        const isFallback = isAgentJob(job) && candidate.heldUntil(job) > now;
        const occupant = { taskId: task.id, projectId: task.projectId, job, isFallback };
        busy.push(occupant);
        result.launch.push(occupant);
      }
    }
    if (busy.some(({ taskId }) => taskId === task.id)) result.holds.delete(task.id);
  }
  return result;
}

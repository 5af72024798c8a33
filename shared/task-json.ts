import type { Item } from './item';
import type { Run } from './run';
import { STOPS } from './stops';
import { isLooping, type Task } from './task';

type Copied =
  | 'id'
  | 'projectId'
  | 'title'
  | 'spec'
  | 'column'
  | 'workflow'
  | 'ralphStatus'
  | 'activity'
  | 'verified'
  | 'stop'
  | 'hold'
  | 'problem'
  | 'estimate'
  | 'priority'
  | 'parentId'
  | 'after'
  | 'evidence'
  | 'conflicts'
  | 'pullRequest';

/** A task as the command line and MCP print it. Users script against it: fields may be added, never changed. */
export interface TaskJson extends Pick<Task, Copied> {
  looping: boolean;
  pausing: boolean;
  merged: boolean;
  branch: string | null;
  base: string | null;
  worktree: string | null;
  costUsd: number | null;
  tokens: number;
  planVersion: number | null;
  items: Pick<Item, 'id' | 'title' | 'status'>[];
  runs: Run[];
}

export const toTaskJson = (task: Task, runs: Run[]): TaskJson => ({
  id: task.id,
  projectId: task.projectId,
  title: task.title,
  spec: task.spec,
  column: task.column,
  workflow: task.workflow,
  ralphStatus: task.ralphStatus,
  activity: task.activity,
  looping: isLooping(task),
  pausing: task.pauseRequested,
  verified: task.verified,
  merged: task.landing !== null,
  branch: task.workspace?.branch ?? null,
  base: task.workspace?.base ?? null,
  worktree: task.workspace?.worktree ?? null,
  costUsd: task.usage.costUsd,
  tokens: task.usage.tokens,
  stop: task.stop,
  hold: task.hold,
  problem: task.problem,
  estimate: task.estimate,
  priority: task.priority,
  parentId: task.parentId,
  after: task.after,
  planVersion: task.plan?.version ?? null,
  evidence: task.evidence,
  conflicts: task.conflicts,
  pullRequest: task.pullRequest,
  items: task.items.map(({ id, title, status }) => ({ id, title, status })),
  runs,
});

export const EXIT = { done: 0, failed: 1, usage: 2, gate: 3, timeout: 4 } as const;

/** The exit code of `wait` for a task at rest. */
export function restingExitCode({ stop, ralphStatus }: Pick<Task, 'stop' | 'ralphStatus'>): number {
  if (stop) return STOPS[stop.reason].rest === 'gate' ? EXIT.gate : EXIT.failed;
  if (ralphStatus === 'failed') return EXIT.failed;
  return ralphStatus === 'awaitingapproval' ? EXIT.gate : EXIT.done;
}

import type { AgentName, AgentStep, Column } from './words';

export type RunOutcome = 'running' | 'succeeded' | 'failed' | 'limited' | 'stopped';

/** Why an agent's run did not end well. */
export interface RunFailure {
  kind: 'auth' | 'usage-limit' | 'transient' | 'timeout' | 'budget' | 'daily-budget' | 'crash';
  message: string;
  resetsAt?: number;
}

/** One process. */
export interface Run {
  id: string;
  taskId: string;
  step: AgentStep | 'setup' | 'check';
  itemId: string | null;
  iteration: number | null;
  spawnedColumn: Column;
  /** Null for set-up, checks and loop.sh. */
  agent: AgentName | null;
  command: string | null;
  startedAt: number;
  endedAt: number | null;
  exitCode: number | null;
  outcome: RunOutcome;
  summary: string | null;
  tokens: number;
  costUsd: number | null;
  /** Where the card went during the run, and who sent it there. */
  movedTo: Column | null;
  movedBy: 'person' | 'agent' | null;
  /** The commit that the run started from. */
  startCommit: string | null;
  /** The commit that holds the whole worktree as the run left it. */
  checkpoint: string | null;
  itemsDone: number | null;
  itemsTotal: number | null;
}

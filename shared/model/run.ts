import { z } from 'zod';
import { AGENT_NAMES } from '../agents';
import { RUN_STEPS } from '../steps';
import { COLUMNS } from '../words';
import type { SettingKey } from './settings';
import { usageSchema } from './spending';

export const runSchema = z.object({
  id: z.string(),
  taskId: z.string(),
  step: z.enum(RUN_STEPS),
  itemId: z.string().nullable(),
  iteration: z.number().nullable(),
  spawnedColumn: z.enum(COLUMNS),
  /** It ran in an item's own worktree. */
  isIsolated: z.literal(true).optional(),
  /** Null for set-up, checks and loop.sh. */
  agent: z.enum(AGENT_NAMES).nullable(),
  command: z.string().nullable(),
  startedAt: z.number(),
  endedAt: z.number().nullable(),
  exitCode: z.number().nullable(),
  outcome: z.enum(['running', 'succeeded', 'failed', 'limited', 'stopped']),
  summary: z.string().nullable(),
  ...usageSchema.shape,
  /** Where the card went during the run, and who sent it there. */
  movedTo: z.enum(COLUMNS).nullable(),
  movedBy: z.enum(['person', 'agent']).nullable(),
  /** The commit that the run started from. */
  startCommit: z.string().nullable(),
  /** The commit that holds the whole worktree as the run left it. */
  checkpoint: z.string().nullable(),
  itemsDone: z.number().nullable(),
  itemsTotal: z.number().nullable(),
});

/** One process. */
export type Run = z.infer<typeof runSchema>;

/** Why an agent's run did not end well. */
export interface RunFailure {
  kind: 'auth' | 'billing' | 'usage-limit' | 'transient' | 'timeout' | 'budget' | 'daily-budget' | 'crash';
  message: string;
  resetsAt?: number;
  /** For a timeout, the limit that it ran into. */
  setting?: SettingKey;
}

/** Why work is not in a commit. An agent may mend what was `refused`, by a hook say, but not what is `broken`. */
export type CommitError =
  { kind: 'refused' | 'broken' | 'strayed'; message: string } | { kind: 'conflict'; message: string; files: string[] };

import { z } from 'zod';
import { AGENT_STEPS, APP_STEPS, type Step } from '../steps';
import { COLUMNS, MERGE_STRATEGIES } from '../words';

const common = z.object({
  id: z.number(),
  itemId: z.string().nullable(),
  /** Runs in the item's own worktree rather than the task's. */
  isolated: z.boolean(),
  running: z.boolean(),
  /** A back-off: not to be started before this time. */
  notBefore: z.number(),
});

const agentJob = common.extend({
  step: z.enum(AGENT_STEPS),
  /** Its number, from when its process first starts. */
  iteration: z.number().nullable(),
  /** The card's column when the process started. */
  spawnedColumn: z.enum(COLUMNS).nullable(),
  /** Where the agent asked to move its card. Judged when it exits. */
  requestedColumn: z.enum(COLUMNS).nullable(),
  /** What the agent asked a person. The task pauses for it when the agent exits. */
  question: z.string().nullable(),
  /** What the agent last reported doing. */
  progress: z.string().nullable(),
  /** It has written a plan, and is still running. */
  hasDraftedPlan: z.boolean(),
  /** End the process now, and take what it has written as its result. */
  wrapUp: z.boolean(),
  /** The fallback agent does it, since a usage limit held the usual one when it began. */
  isFallback: z.boolean().optional(),
});
export type AgentJob = z.infer<typeof agentJob>;

const mergeJob = common.extend({
  step: z.literal('merge'),
  strategy: z.enum(MERGE_STRATEGIES),
  message: z.string().nullable(),
  /** Only a person can agree to merge `any` work. An `automatic` merge is of verified work, and nobody asked for it. */
  consent: z.enum(['any', 'verified', 'automatic']),
});

const rewindJob = common.extend({
  step: z.literal('rewind'),
  /** The checkpoint to go to. */
  target: z.string(),
  /** Null returns to a state that a rewind left. */
  iteration: z.number().nullable(),
});

const updateJob = common.extend({
  step: z.literal('update'),
  /** What the app needs it for. Absent if a person has asked for it. */
  neededFor: z.enum(['merge', 'pull-request']).optional(),
});

const pullRequestJob = common.extend({
  step: z.literal('pull-request'),
  /** Nobody has asked for it, so it sends proven work only. */
  isAutomatic: z.boolean().optional(),
});

const takeOverJob = common.extend({
  step: z.literal('take-over'),
  /** The person has handed the task back. */
  wrapUp: z.boolean(),
});

const plainJob = common.extend({
  step: z.enum(APP_STEPS).exclude(['merge', 'rewind', 'update', 'pull-request', 'take-over']),
});

export const jobSchema = z.discriminatedUnion('step', [
  agentJob,
  mergeJob,
  rewindJob,
  updateJob,
  pullRequestJob,
  takeOverJob,
  plainJob,
]);

/** Work that the task wants done. A process whose job is no longer listed is ended, and its result dropped. */
export type Job = z.infer<typeof jobSchema>;
export type JobOf<S extends Step> = Job & { step: S };

export const holdSchema = z.object({
  /** `processes` are those of an earlier run that could not be ended. */
  kind: z.enum(['slot', 'usage-limit', 'backoff', 'dependency', 'processes', 'scheduled']),
  until: z.number().nullable(),
});

/** Why a task's next job cannot start yet. */
export type Hold = z.infer<typeof holdSchema>;

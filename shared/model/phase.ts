import { z } from 'zod';
import { LIMIT_REASONS, STOP_REASONS } from '../stops';
import { SIGNOFFS } from '../words';
import { settingsSchema } from './settings';

const range = z.object({ from: z.string(), to: z.string() });

/** The commits `from..to`. */
export type CommitRange = z.infer<typeof range>;

export const phaseSchema = z.discriminatedUnion('name', [
  /** In Backlog. `resumeAt` is where Continue takes a card that was cancelled with work to go on with. */
  z.object({ name: z.literal('idle'), resumeAt: z.enum(['gate', 'build', 'check']).nullable() }),
  z.object({ name: z.literal(['analyse', 'research', 'plan', 'gate', 'build', 'review', 'finished']) }),
  /** `claim` is who says that the work is done. Nobody does when the checks run after every iteration. */
  z.object({
    name: z.literal('check'),
    claim: z.enum(['agent', 'person']).nullable(),
    /** A person has asked for them again, so no earlier result will do. */
    again: z.literal(true).optional(),
  }),
  /** The checks have passed on that claim, and a second opinion is sought. */
  z.object({ name: z.literal('opinion'), claim: z.enum(['agent', 'person']) }),
  /** Marked as done, and not merged. */
  z.object({ name: z.literal('done'), wasFinished: z.boolean() }),
  z.object({ name: z.literal('merged'), range, wasVerified: z.boolean() }),
]);

/** Where a task stands. What runs next follows from this and the stored data alone. */
export type Phase = z.infer<typeof phaseSchema>;
export type PhaseName = Phase['name'];

export const denialSchema = z.object({
  /** What the agent tried. */
  action: z.string(),
  /** The first of `rules`. Empty if there is none. */
  rule: z.string(),
  /** The permission rules that would let it through, together. */
  rules: z.array(z.string()).optional(),
  /** Why no rule is offered. */
  remark: z.string().optional(),
});
export type Denial = z.infer<typeof denialSchema>;

const stopCause = z.union([
  z.object({
    reason: z.enum(STOP_REASONS),
    message: z.string(),
    denials: z.array(denialSchema).optional(),
    /** The setting that bears on it, where its reason alone does not tell. */
    setting: settingsSchema.keyof().optional(),
    /** The signoff of a PRD that it waits at. */
    signoff: z.enum(SIGNOFFS).optional(),
    /**
     * For a task that stopped because of one that it waits for: how that stands, as last seen. One that is only
     * `stalled` may yet go on, and then so does this.
     */
    dependency: z.enum(['lost', 'stalled', 'clear']).optional(),
  }),
  /** A limit that can be raised. Its words are worked out from the limit as it stands when they are read. */
  z.object({ reason: z.enum(LIMIT_REASONS), itemId: z.string().nullable() }),
]);
export type StopCause = z.infer<typeof stopCause>;
export type LimitCause = Extract<StopCause, { itemId: unknown }>;

export const stopSchema = z.object({
  cause: stopCause,
  /** The phase that it stopped in. The card stays in that phase's column, even if another phase comes next. */
  during: phaseSchema,
});

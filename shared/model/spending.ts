import { z } from 'zod';

export const usageSchema = z.object({
  tokens: z.number(),
  /** Null where the agent reports no cost. */
  costUsd: z.number().nullable(),
  /** Some of that cost was worked out from the user's prices. */
  isEstimate: z.literal(true).optional(),
});
export type Usage = z.infer<typeof usageSchema>;

const grant = z.object({
  /** The value that the limit's setting had. The grant lapses when the user sets another. */
  setting: z.number().nullable(),
  extra: z.number(),
});

/** An amount that Retry has allowed on top of a limit. */
export type Grant = z.infer<typeof grant>;

export const dailyGrantSchema = grant.extend({ day: z.string() });
export type DailyGrant = z.infer<typeof dailyGrantSchema>;

export const spendingSchema = z.object({
  used: usageSchema,
  /** Iterations in this round of building, which are those that count against the limit. */
  iterations: z.number(),
  iterationGrant: grant.nullable(),
  /** For the task, or for each item where items have a budget of their own. */
  budgetGrants: z.array(grant.extend({ itemId: z.string().nullable() })),
});

import { z } from 'zod';

const checkOutcome = z.object({
  command: z.string(),
  passed: z.boolean(),
  /** The end of its output, when it failed. */
  output: z.string(),
  failsOnBase: z.boolean(),
});
export type CheckOutcome = z.infer<typeof checkOutcome>;

const checksProof = z.object({
  kind: z.literal('checks'),
  commit: z.string(),
  /** What it is about besides the commit. It says nothing once these have changed. */
  inputs: z.object({ commands: z.array(z.string()), base: z.string() }),
  outcomes: z.array(checkOutcome),
  /** Ways in which a pass may mean less than it seems to. */
  warnings: z.array(z.string()),
  /** Submodules with work that a clone of the commit would lack. */
  unpushed: z.array(z.string()).optional(),
});
export type ChecksProof = z.infer<typeof checksProof>;

export const proofSchema = z.discriminatedUnion('kind', [checksProof]);

/** What the app itself saw on one commit. */
export type Proof = z.infer<typeof proofSchema>;

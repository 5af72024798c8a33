import { z } from 'zod';
import { NOTICE_KINDS } from '../notices';

export const noticeSchema = z.object({
  kind: z.enum(NOTICE_KINDS),
  message: z.string(),
  /** The name of the saved state that it speaks of. */
  saved: z.string().optional(),
  /** The commit that the base lacks. */
  commit: z.string().optional(),
  /** Those that the sandbox has refused, each with its port. */
  hosts: z.array(z.string()).optional(),
});

/** Something that the app found or did, and that a person should know of. It holds nothing up. */
export type Notice = z.infer<typeof noticeSchema>;

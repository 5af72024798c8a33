import { z } from 'zod';

/** A file in the data folder's store. Its id is the hash of its content. */
export const storedFileSchema = z.object({ id: z.string(), name: z.string(), bytes: z.number() });
export type StoredFile = z.infer<typeof storedFileSchema>;

export const attachmentSchema = storedFileSchema.extend({
  /** What a person sent it with. */
  sentWith: z.enum(['spec', 'note', 'feedback', 'review']),
});
export type Attachment = z.infer<typeof attachmentSchema>;

export const screenshotSchema = storedFileSchema.extend({ iteration: z.number() });
/** A picture that an agent has made of its own work. */
export type Screenshot = z.infer<typeof screenshotSchema>;

import { z } from 'zod';

/** A task that another builds on. `commit` is its verified work, or null once the base has that. */
const layer = z.object({ id: z.string(), commit: z.string().nullable() });
export type Layer = z.infer<typeof layer>;

export const stackSchema = z.object({
  on: z.array(layer),
  /** Holds their work. The task's own work is what it adds to this. */
  commit: z.string(),
  /** Files in which they conflict with each other. That commit has them with their markers. */
  clashes: z.array(z.string()),
  /** Set once this task, or one below it, has stopped waiting for work that it held. */
  cut: z
    .object({
      /** Names each time that it happened, by the task and its job. */
      times: z.array(z.string()),
      /** Has the files of `commit`, and descends from every earlier stack, which `commit` then no longer does. */
      bridge: z.string(),
    })
    .optional(),
});

/** What a stacked task was last put on top of. */
export type Stack = z.infer<typeof stackSchema>;

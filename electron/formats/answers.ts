import { z } from 'zod';
import { graphProblem } from '@shared/graph';
import { LIMITS } from '@shared/limits';
import { messageOf } from '@shared/refusal';
import { ESTIMATES, PRIORITIES } from '@shared/words';

const MAX_PARTS = 20;
const id = z.union([z.string().trim().min(1).max(60), z.int().transform(String)]);

export const triageAnswer = z
  .object({
    estimate: z.enum(ESTIMATES).nullish(),
    priority: z.enum(PRIORITIES).nullish(),
    duplicateOf: z.string().max(LIMITS.titleChars).nullish(),
    question: z.string().max(LIMITS.noteChars).nullish(),
  })
  .refine((answer) => answer.estimate || answer.duplicateOf || answer.question, {
    path: ['estimate'],
    message: `is required: one of ${ESTIMATES.join(', ')}`,
  });

export const splitAnswer = z
  .object({
    tasks: z
      .array(
        z.object({
          id,
          title: z.string().trim().min(1).max(LIMITS.titleChars),
          spec: z.string().trim().min(1).max(LIMITS.noteChars),
          estimate: z.enum(ESTIMATES),
          after: z.array(id).default([]),
        }),
      )
      .min(1)
      .max(MAX_PARTS),
  })
  .superRefine(({ tasks }, context) => {
    const message = graphProblem(tasks.map((part) => ({ id: part.id, dependsOn: part.after })));
    if (message) context.addIssue({ code: 'custom', message });
  });

export type SplitAnswer = z.infer<typeof splitAnswer>;

/** Validates an agent's structured answer. The error is written for the agent to act on. */
export function readAnswer<T>(schema: z.ZodType<T>, text: string | null): { value: T } | { error: string } {
  if (!text?.trim()) return { error: 'No result file was written.' };
  try {
    const parsed = schema.safeParse(JSON.parse(text));
    return parsed.success ? { value: parsed.data } : { error: z.prettifyError(parsed.error) };
  } catch (error) {
    return { error: `The result file is not valid JSON: ${messageOf(error)}` };
  }
}

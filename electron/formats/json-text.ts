import type { z } from 'zod';

/** Parses strict JSON and validates it. Null if the text is not JSON, or the schema refuses it. */
export function parseJsonAs<T>(schema: z.ZodType<T>, text: string): T | null {
  try {
    return schema.safeParse(JSON.parse(text)).data ?? null;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

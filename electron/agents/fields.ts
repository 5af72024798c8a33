import { z } from 'zod';

// The CLIs change their events from one version to the next, so these schemas never fail: a field that is missing, or
// of another type, reads as empty. `catch` alone would do, but `default` spares it an error for every missing field.

export const text = z.string().default('').catch('');
export const number = z.number().default(0).catch(0);

/** For fields where being absent means something else than being empty. */
export const optionalText = z.string().optional().catch(undefined);
export const optionalNumber = z.number().optional().catch(undefined);

/** True for any truthy value. */
export const flag = z.coerce.boolean().default(false);

type Fields<Shape extends z.ZodRawShape> = z.ZodType<z.output<z.ZodObject<Shape>>>;

/** An object of the fields above. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): Fields<Shape> {
  const schema = z.object(shape);
  const empty = schema.parse({}) as z.core.util.NoUndefined<z.output<typeof schema>>;
  return schema.catch(empty).default(empty);
}

export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.array(item).default([]).catch([]);
}

/** A whole event. It is built on first use, which keeps the launch quick, and compiled, since logs are long. */
export function eventOf<Shape extends z.ZodRawShape>(shape: () => Shape): Fields<Shape> {
  return z.lazy(() => z.compile(z.object(shape())));
}

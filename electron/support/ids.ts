import { createHash, randomBytes } from 'node:crypto';

export const newId = (): string => randomBytes(6).toString('hex');

export const newSecret = (): string => randomBytes(16).toString('hex');

export const fingerprint = (text: string): string => createHash('sha256').update(text).digest('hex');

/** The local calendar day, as `2026-01-31`. */
export function dayOf(time: number): string {
  const date = new Date(time);
  return new Date(time - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

import type { StopCause } from '@shared/model/phase';
import { messageOf, Refusal } from '@shared/refusal';
import { STOPS } from '@shared/stops';
import { isLimitCause } from '@shared/task-view';

export const errorCode = (error: unknown): string =>
  error instanceof Error && 'code' in error ? String(error.code) : '';

/** Whether a system call, a library or a program failed with one of these codes. */
export const hasCode = (error: unknown, ...codes: (string | number)[]): boolean =>
  codes.map(String).includes(errorCode(error));

/** Thrown by a job that cannot go on, for a reason that the card should show. */
export class Halt extends Refusal {
  constructor(readonly stop: StopCause) {
    super(isLimitCause(stop) ? STOPS[stop.reason].label : stop.message);
  }
}

const DISK_FULL_CODES = ['ENOSPC', 'EDQUOT', 'SQLITE_FULL'];

/** The stop for an error, by the tag that it was given where it arose. Its words are only passed on. */
export function stopCauseOf(error: unknown): StopCause {
  if (error instanceof Halt) return error.stop;
  const message = messageOf(error);
  if (!hasCode(error, ...DISK_FULL_CODES)) return { reason: 'error', message };
  return { reason: 'disk-full', message: `The disk is full. Free some space, then resume.\n${message}` };
}

/** A handler for `catch` that gives `fallback` for errors with one of these codes, and throws any other. */
export const expecting =
  <T>(codes: string[], fallback: T) =>
  (error: unknown): T => {
    if (hasCode(error, ...codes)) return fallback;
    throw error;
  };

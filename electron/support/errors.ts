import { messageOf, Refusal } from '@shared/refusal';
import type { Stop, StopReason } from '@shared/stops';
import { errorCode } from './files';

/** Thrown by a job that cannot go on, for a reason that the card should show. */
export class Halt extends Refusal {
  constructor(
    readonly reason: StopReason,
    message: string,
  ) {
    super(message);
  }
}

const DISK_FULL = /No space left on device|database or disk is full|Disk quota exceeded|\bENOSPC\b/;

export function stopFor(error: unknown): Stop {
  const message = messageOf(error);
  if (['ENOSPC', 'EDQUOT', 'SQLITE_FULL'].includes(errorCode(error)) || DISK_FULL.test(message)) {
    return { reason: 'disk-full', message: 'The disk is full. Free some space, then resume.' };
  }
  return { reason: error instanceof Halt ? error.reason : 'error', message };
}

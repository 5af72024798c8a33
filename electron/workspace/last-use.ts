import { join } from 'node:path';
import { z } from 'zod';
import type { Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { readRecord, writeRecord } from '../support/files';

/** Jobs that follow each other faster than this leave a person no time to do anything between them. */
const REST_MS = 2000;

const usedSchema = z.object({ at: z.number(), queuedSince: z.number() });
const usedFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.used');

/** Notes that the app knows all that the worktree holds just now. */
export const noteUsed = ({ task }: TaskContext, worktree: Worktree): Promise<void> =>
  writeRecord(usedFile(worktree), { at: Date.now(), queuedSince: task.queue.since });

export function hasRested({ task }: TaskContext, worktree: Worktree): boolean {
  const used = readRecord(usedFile(worktree), usedSchema);
  return !used || used.queuedSince !== task.queue.since || Date.now() - used.at > REST_MS;
}

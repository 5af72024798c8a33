import { join } from 'node:path';
import { z } from 'zod';
import type { Worktree } from '../git/worktree';
import { readRecord, writeRecord } from '../support/files';

/** Kept in the worktree's git folder, so that it goes when the worktree does. */
const setupRecordSchema = z.object({
  /** The settings and dependencies that it was set up for. */
  key: z.string(),
  /** The tree that set-up alone produced, which is therefore no real change. */
  tree: z.string().nullable(),
  /** What was copied from the user's checkout. */
  copied: z.array(z.string()).optional(),
  /** When the set-up command began and ended, each time. */
  periods: z.array(z.tuple([z.number(), z.number()])).optional(),
  /** While the command runs, what was untracked before it. */
  untrackedBefore: z.array(z.string()).optional(),
});
type SetupRecord = z.infer<typeof setupRecordSchema>;

const recordFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.setup');

export const setupRecord = (worktree: Worktree): SetupRecord =>
  readRecord(recordFile(worktree), setupRecordSchema) ?? { key: '', tree: null };

export const updateSetupRecord = (worktree: Worktree, change: Partial<SetupRecord>): Promise<void> =>
  writeRecord(recordFile(worktree), { ...setupRecord(worktree), ...change });

/** Has the worktree set up again before its next job. */
export const forgetSetup = (worktree: Worktree): Promise<void> => updateSetupRecord(worktree, { key: '', tree: null });

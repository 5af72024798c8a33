import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Worktree } from '../git/worktree';
import { readRecord, writeRecord } from '../support/files';

const keptFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.kept');

/** Why a worktree that was to go has stayed, in words. Null if it has not, or has been used since. */
export const whyKept = (worktree: Worktree | null): string | null =>
  worktree && readRecord(keptFile(worktree), z.string());

export const noteKept = (worktree: Worktree, why: string): Promise<void> => writeRecord(keptFile(worktree), why);

export const forgetKept = (worktree: Worktree): Promise<void> => rm(keptFile(worktree), { force: true });

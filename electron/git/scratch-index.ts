import { copyFile, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Env } from '../runners/environment';
import { newId } from '../support/ids';
import { optionsFor } from './hidden';
import type { GitOptions } from './run';
import type { Worktree } from './worktree';

/** Runs git commands against a copy of the worktree's index, so that neither the agent nor the user sees them. */
export async function withScratchIndex<T>(worktree: Worktree, work: (options: GitOptions) => Promise<T>): Promise<T> {
  const index = join(worktree.gitDir, 'index');
  const copy = join(worktree.gitDir, `ralphboard-index-${newId()}`);
  try {
    // Git trusts entries that are older than the index file, so the copy must not look newer than it is.
    const { mtime } = await stat(index);
    await copyFile(index, copy);
    await utimes(copy, mtime, new Date(mtime.getTime() - 1));
    return await work({ ...optionsFor(worktree), env: { GIT_INDEX_FILE: copy } });
  } finally {
    await rm(copy, { force: true });
  }
}

/** Gives git commands an index of their own that starts empty. */
export async function withEmptyIndex<T>(work: (env: Env) => Promise<T>): Promise<T> {
  const index = join(tmpdir(), `ralphboard-index-${newId()}`);
  try {
    return await work({ GIT_INDEX_FILE: index });
  } finally {
    await rm(index, { force: true });
  }
}

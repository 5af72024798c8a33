import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hiddenIn, withHiddenLifted } from './hidden';
import { APP_IDENTITY } from './identity';
import { setRef } from './refs';
import { git, literal, runGit } from './run';
import { withScratchIndex } from './scratch-index';
import type { Worktree } from './worktree';

interface TreeOptions {
  /** A hidden file to take in too: the plan. */
  withFile?: string | null | undefined;
  /** The index holds everything already. */
  staged?: boolean;
}

/** The tree of the worktree as it stands, untracked files included and hidden ones left out. */
export function workingTree(worktree: Worktree, { withFile, staged }: TreeOptions = {}): Promise<string> {
  const { path } = worktree;
  return withScratchIndex(worktree, async (options) => {
    if (!staged) await runGit(path, ['add', '--all', '--ignore-errors'], { ...options, expect: 'any' });
    if (withFile && existsSync(join(path, withFile))) {
      const isTracked = hiddenIn(worktree).tracked.includes(withFile);
      if (isTracked) await git(path, ['update-index', '--no-skip-worktree', '--', withFile], options);
      await git(path, ['update-index', '--add', '--', withFile], options);
    }
    return git(path, ['write-tree'], options);
  });
}

/** Keeps a tree under `ref`, as a commit on top of HEAD that is on no branch. */
export async function saveTree({ path }: Worktree, tree: string, ref: string): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', 'Checkpoint', tree];
  const commit = await git(path, args, { env: APP_IDENTITY });
  await setRef(path, ref, commit);
  return commit;
}

/** The same for the whole worktree as it stands. */
export const snapshot = async (worktree: Worktree, ref: string, options?: TreeOptions): Promise<string> =>
  saveTree(worktree, await workingTree(worktree, options), ref);

/** Makes the worktree exactly `commit`. Ignored and hidden files stay. The caller has saved a snapshot. */
export function resetTo(worktree: Worktree, commit: string): Promise<void> {
  return withHiddenLifted(worktree, async (options) => {
    await git(worktree.path, ['reset', '--quiet', '--hard', commit], options);
    await git(worktree.path, ['clean', '--quiet', '--force', '-d'], options);
  });
}

/** Lays a snapshot's files over a clean worktree that stands on its parent, as uncommitted changes. */
export function applySnapshot(worktree: Worktree, commit: string): Promise<void> {
  return withHiddenLifted(worktree, async (options) => {
    await git(worktree.path, ['read-tree', '-u', '--reset', commit], options);
    await git(worktree.path, ['reset', '--quiet'], options);
  });
}

/** Makes these files what they are in the tree `to`, removing those that it lacks. The worktree is the tree `from`. */
export function restoreFiles(worktree: Worktree, paths: string[], from: string, to: string): Promise<void> {
  return withScratchIndex(worktree, async (options) => {
    await git(worktree.path, ['read-tree', from], options);
    const args = [
      'restore',
      `--source=${to}`,
      '--staged',
      '--worktree',
      '--pathspec-from-file=-',
      '--pathspec-file-nul',
    ];
    await git(worktree.path, args, { ...options, input: paths.map(literal).join('\0') });
  });
}

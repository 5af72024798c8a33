import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hiddenIn, overlooking, withHiddenLifted } from './hidden';
import { APP_IDENTITY } from './identity';
import { setRef } from './refs';
import { git, runGit, type GitOptions } from './run';
import { withScratchIndex } from './scratch-index';
import type { Worktree } from './worktree';

const addEverything = (worktree: Worktree, options: GitOptions): Promise<unknown> =>
  runGit(worktree.path, ['add', '--all', '--ignore-errors'], { ...options, expect: 'any' });

/** The tree of the worktree as it stands, untracked files included and hidden ones left out. */
export const workingTree = (worktree: Worktree): Promise<string> =>
  withScratchIndex(worktree, async (options) => {
    await addEverything(worktree, options);
    return git(worktree.path, ['write-tree'], options);
  });

interface SnapshotOptions {
  /** A hidden file to keep too: the plan. */
  withFile?: string | undefined;
  /** The index holds everything already. */
  staged?: boolean;
}

/** Saves the whole worktree under `ref`, as a commit on top of HEAD that is on no branch. */
export function snapshot(worktree: Worktree, ref: string, { withFile, staged }: SnapshotOptions = {}): Promise<string> {
  const { path } = worktree;
  return withScratchIndex(worktree, async (options) => {
    if (!staged) await addEverything(worktree, options);
    if (withFile && existsSync(join(path, withFile))) {
      const isTracked = hiddenIn(worktree).tracked.includes(withFile);
      if (isTracked) await git(path, ['update-index', '--no-skip-worktree', '--', withFile], options);
      await git(path, ['update-index', '--add', '--', withFile], options);
    }
    const tree = await git(path, ['write-tree'], options);
    const commit = await git(path, ['commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', 'Checkpoint', tree], {
      env: APP_IDENTITY,
    });
    await setRef(path, ref, commit);
    return commit;
  });
}

/** Makes the worktree exactly `commit`. Ignored and hidden files stay. The caller has saved a snapshot. */
export function resetTo(worktree: Worktree, commit: string): Promise<void> {
  return withHiddenLifted(worktree, async () => {
    await git(worktree.path, ['reset', '--quiet', '--hard', commit]);
    await git(worktree.path, ['clean', '--quiet', '--force', '-d'], overlooking(worktree));
  });
}

/** Lays a snapshot's files over a clean worktree that stands on its parent, as uncommitted changes. */
export function applySnapshot(worktree: Worktree, commit: string): Promise<void> {
  return withHiddenLifted(worktree, async () => {
    await git(worktree.path, ['read-tree', '-u', '--reset', commit]);
    await git(worktree.path, ['reset', '--quiet']);
  });
}

export async function fileInCommit(cwd: string, commit: string, file: string): Promise<string | null> {
  const { code, stdout } = await runGit(cwd, ['cat-file', 'blob', `${commit}:${file}`], { expect: 'any' });
  return code === 0 ? stdout : null;
}

import { existsSync } from 'node:fs';
import { mkdir, realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Refusal } from '@shared/refusal';
import { isInside, readIfPresent, removeTree } from '../support/files';
import { branchRef } from './refs';
import { git, GitError, runGit, type Supervision } from './run';

/** Where one of the app's worktrees is, or is to be, and how git commands that touch its files are supervised. */
export interface WorktreePlace {
  repo: string;
  path: string;
  /** Null for a scratch worktree. */
  branch: string | null;
  supervision: Supervision;
}

export interface Worktree extends WorktreePlace {
  /** Its private folder inside the repository's `.git`. */
  gitDir: string;
}

/** For steps that must not be left half done. With a time limit, for what still has to be done after a cancel. */
export const uncancellable = (worktree: Worktree, timeLimitMs?: number): Worktree => ({
  ...worktree,
  supervision: { ...worktree.supervision, signal: undefined, timeLimitMs },
});

/** The worktree at that place, if one is there and is whole. */
export function openWorktree(place: WorktreePlace): Worktree | null {
  const link = /^gitdir: (.+)$/m.exec(readIfPresent(join(place.path, '.git')) ?? '')?.[1];
  const gitDir = link && resolve(place.path, link);
  return gitDir && existsSync(join(gitDir, 'index')) ? { ...place, gitDir } : null;
}

function targetArgs({ path, branch }: WorktreePlace, from: string | null): string[] {
  if (from === null) return [path, branch ?? 'HEAD'];
  return branch === null ? ['--detach', path, from] : ['--no-track', '-b', branch, path, from];
}

/** Adds a worktree: on a branch that exists, on a new one made from `from`, or detached at `from`. */
export async function addWorktree(place: WorktreePlace, from: string | null): Promise<Worktree> {
  const { repo, path, supervision } = place;
  await mkdir(dirname(path), { recursive: true });
  // Forced twice, it takes over the registration of a folder that was deleted, even in the middle of being made.
  const args = ['worktree', 'add', '--quiet', '--force', '--force', ...targetArgs(place, from)];
  const result = await runGit(repo, args, { expect: 'any', config: ['checkout.workers=0'], supervision });
  // A post-checkout hook that fails, such as that of a missing git-lfs, leaves a worktree that is fine.
  const worktree = openWorktree(place);
  if (worktree) return worktree;
  if (/git-lfs|filter.*lfs/.test(result.stderr))
    throw new Refusal(
      'This repository keeps files in Git LFS, and git-lfs could not fetch them. Install it, then retry.',
    );
  throw new GitError(args, result);
}

async function listWorktrees(repo: string): Promise<{ path: string; ref: string | null }[]> {
  const records = (await git(repo, ['worktree', 'list', '--porcelain', '-z'])).split('\0\0').filter(Boolean);
  return records.map((record) => {
    const lines = record.split('\0');
    const field = (name: string): string | undefined => lines.find((line) => line.startsWith(name))?.slice(name.length);
    return { path: resolve(field('worktree ') ?? ''), ref: field('branch ') ?? null };
  });
}

/** Where a branch is checked out: in the user's main checkout, in another worktree, or nowhere. */
export async function checkoutOf(repo: string, branch: string): Promise<string | null> {
  const found = (await listWorktrees(repo)).find(({ ref, path }) => ref === branchRef(branch) && existsSync(path));
  return found?.path ?? null;
}

/** Removes a worktree, provided that it is registered and, with links resolved, lies inside `ownFolder`. */
export async function removeWorktree({ repo, path, gitDir }: Worktree, ownFolder: string): Promise<void> {
  const real = await realpath(path);
  const [, ...linked] = await listWorktrees(repo);
  if (!linked.some((entry) => entry.path === real) || !isInside(await realpath(ownFolder), real))
    throw new Refusal(`${path} is not a worktree that Ralphboard made, so it is left alone.`);
  const { code } = await runGit(repo, ['worktree', 'remove', '--force', '--force', real], { expect: 'any' });
  if (code !== 0) for (const folder of [real, gitDir]) await removeTree(folder);
}

export const deleteBranch = (repo: string, branch: string): Promise<unknown> =>
  runGit(repo, ['branch', '--quiet', '-D', branch], { expect: [1] });

/** Reconnects worktrees after their repository has moved. */
export const repairWorktrees = (repo: string, paths: string[]): Promise<unknown> =>
  runGit(repo, ['worktree', 'repair', ...paths], { expect: 'any' });

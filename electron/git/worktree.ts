import { existsSync } from 'node:fs';
import { mkdir, realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Refusal } from '@shared/refusal';
import { isInside, readIfPresent, removeTree } from '../support/files';
import { Queues } from '../support/queues';
import { branchRef } from './refs';
import { git, GitError, runGit } from './run';

/** A worktree that the app has made. */
export interface Worktree {
  repo: string;
  path: string;
  /** Null for a scratch worktree. */
  branch: string | null;
  /** Its private folder inside the repository's `.git`. */
  gitDir: string;
}

/** Concurrent changes to a repository's worktrees and branches trip over each other's locks. */
const mutations = new Queues();

/** The worktree at `path`, if one is there and is whole. */
export function openWorktree(repo: string, path: string, branch: string | null): Worktree | null {
  const link = /^gitdir: (.+)$/m.exec(readIfPresent(join(path, '.git')) ?? '')?.[1];
  const gitDir = link && resolve(path, link);
  if (!gitDir || !existsSync(join(gitDir, 'index'))) return null;
  return { repo, path, branch, gitDir };
}

/** Adds a worktree: on a branch that exists, on a new one made from `from`, or detached at `from`. */
export function addWorktree(repo: string, path: string, branch: string | null, from: string | null): Promise<Worktree> {
  const target =
    branch === null ? ['--detach', path] : from === null ? [path, branch] : ['--no-track', '-b', branch, path];
  return mutations.run(repo, async () => {
    await mkdir(dirname(path), { recursive: true });
    // Forced twice, it takes over the registration of a folder that was deleted, even in the middle of being made.
    const args = ['worktree', 'add', '--quiet', '--force', '--force', ...target, ...(from === null ? [] : [from])];
    const result = await runGit(repo, args, { expect: 'any', config: ['checkout.workers=0'] });
    // A post-checkout hook that fails, such as that of a missing git-lfs, leaves a worktree that is fine.
    const worktree = openWorktree(repo, path, branch);
    if (worktree) return worktree;
    if (/git-lfs|filter.*lfs/.test(result.stderr)) {
      throw new Refusal(
        'This repository keeps files in Git LFS, and git-lfs could not fetch them. Install it, then retry.',
      );
    }
    throw new GitError(args, result);
  });
}

async function listWorktrees(repo: string): Promise<{ path: string; ref: string | null }[]> {
  const records = (await git(repo, ['worktree', 'list', '--porcelain', '-z'])).split('\0\0').filter(Boolean);
  return records.map((record) => {
    const field = (name: string): string | undefined =>
      record
        .split('\0')
        .find((line) => line.startsWith(name))
        ?.slice(name.length);
    return { path: resolve(field('worktree ') ?? ''), ref: field('branch ') ?? null };
  });
}

/** Where a branch is checked out: in the user's main checkout, in another worktree, or nowhere. */
export async function checkoutOf(repo: string, branch: string): Promise<string | null> {
  const found = (await listWorktrees(repo)).find(({ ref, path }) => ref === branchRef(branch) && existsSync(path));
  return found?.path ?? null;
}

/** Removes a worktree, provided that it is registered and, with links resolved, lies inside `ownFolder`. */
export function removeWorktree({ repo, path, gitDir }: Worktree, ownFolder: string): Promise<void> {
  return mutations.run(repo, async () => {
    const real = await realpath(path);
    const isRegistered = (await listWorktrees(repo)).slice(1).some((entry) => entry.path === real);
    if (!isRegistered || !isInside(await realpath(ownFolder), real)) {
      throw new Refusal(`${path} is not a worktree that Ralphboard made, so it is left alone.`);
    }
    const { code } = await runGit(repo, ['worktree', 'remove', '--force', '--force', real], { expect: 'any' });
    if (code !== 0) for (const folder of [real, gitDir]) await removeTree(folder);
  });
}

export const deleteBranch = (repo: string, branch: string): Promise<unknown> =>
  mutations.run(repo, () => runGit(repo, ['branch', '--quiet', '-D', branch], { expect: [1] }));

/** Reconnects worktrees after their repository has moved. */
export const repairWorktrees = (repo: string, paths: string[]): Promise<unknown> =>
  mutations.run(repo, () => runGit(repo, ['worktree', 'repair', ...paths], { expect: 'any' }));

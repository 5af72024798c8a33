import { existsSync } from 'node:fs';
import { cp, mkdir, realpath, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Refusal } from '@shared/refusal';
import { SandboxFolder } from '../runners/sandbox/folder';
import { isInside, namesIn, put, readIfPresent, removeTree } from '../support/files';
import { removeStubbornTree } from '../support/walk';
import { branchRef } from './refs';
import { git, GitError, runGit, type GitOptions, type GitResult, type Supervision } from './run';

/** Where one of the app's worktrees is, or is to be, and how git commands that touch its files are supervised. */
export interface WorktreePlace {
  repo: string;
  path: string;
  /** Null for a scratch worktree. */
  branch: string | null;
  supervision: Supervision;
}

export interface Worktree extends WorktreePlace {
  /** Its private folder, which is inside the repository's `.git` unless it is `unlisted`. */
  gitDir: string;
}

/** For steps that must not be left half done. With a time limit, for what still has to be done after a cancel. */
export const uncancellable = (worktree: Worktree, timeLimitMs?: number): Worktree => ({
  ...worktree,
  supervision: { ...worktree.supervision, signal: undefined, timeLimitMs },
});

/** After a cancel, how long each git command that reads the files may take. A cancel must not wait for a slow filter. */
const HURRIED_MS = 1000;

export const hurried = (worktree: Worktree): Worktree => uncancellable(worktree, HURRIED_MS);

/** The `.git` folder that all worktrees of the repository share. */
export const sharedGitDir = ({ gitDir }: Worktree): string =>
  resolve(gitDir, readIfPresent(join(gitDir, 'commondir'))?.trim() ?? '../..');

const sharedGitDirs = new Map<string, string>();

/** The same for a checkout, in which it is seldom anywhere but at the top. */
export async function sharedGitDirOf(repo: string): Promise<string> {
  if (existsSync(join(repo, '.git', 'objects'))) return join(repo, '.git');
  const found = sharedGitDirs.get(repo) ?? resolve(repo, await git(repo, ['rev-parse', '--git-common-dir']));
  sharedGitDirs.set(repo, found);
  return found;
}

export function linkedGitDir(path: string): string | null {
  const link = /^gitdir: (.+)$/m.exec(readIfPresent(join(path, '.git')) ?? '')?.[1];
  return link ? resolve(path, link) : null;
}

/** Whether a folder is a further worktree of some repository, as agents make for their helpers. */
export function isLinkedWorktree(path: string): boolean {
  const gitDir = linkedGitDir(path);
  return gitDir !== null && existsSync(join(gitDir, 'commondir'));
}

/** The worktree at that place, if one is there and is whole. */
export function openWorktree(place: WorktreePlace): Worktree | null {
  const gitDir = linkedGitDir(place.path);
  return gitDir && existsSync(join(gitDir, 'index')) ? { ...place, gitDir } : null;
}

function targetArgs({ path, branch }: WorktreePlace, from: string | null): string[] {
  if (from === null) return [path, branch ?? 'HEAD'];
  return branch === null ? ['--detach', path, from] : ['--no-track', '-b', branch, path, from];
}

/** git-crypt looks for its keys in each worktree's own git folder, so they are linked there before any file is read. */
async function checkOutWithKeys({ path, supervision }: WorktreePlace, keys: string): Promise<GitResult> {
  await symlink(keys, join(linkedGitDir(path) ?? '', 'git-crypt'), 'junction');
  return runGit(path, ['checkout', '--quiet', '--force', '--no-recurse-submodules'], { expect: 'any', supervision });
}

/** Adds a worktree: on a branch that exists, on a new one made from `from`, or detached at `from`. */
export async function addWorktree(place: WorktreePlace, from: string | null): Promise<Worktree> {
  const { repo, path, supervision } = place;
  await mkdir(dirname(path), { recursive: true });
  // A crash may have left the private git folder of an earlier worktree here.
  await removeStubbornTree(new SandboxFolder(path).inRun());
  await supervision.runner.adopt(path);
  const keys = join(await sharedGitDirOf(repo), 'git-crypt');
  const isEncrypted = existsSync(keys);
  // Forced twice, it takes over the registration of a folder that was deleted, even in the middle of being made.
  const args = ['worktree', 'add', '--quiet', '--force', '--force', ...(isEncrypted ? ['--no-checkout'] : [])];
  const options: GitOptions = { expect: 'any', config: ['checkout.workers=0'], supervision, about: path };
  const added = await runGit(repo, [...args, ...targetArgs(place, from)], options);
  const result = isEncrypted && added.code === 0 ? await checkOutWithKeys(place, keys) : added;
  // A post-checkout hook that fails, such as that of a missing git-lfs, leaves a worktree that is fine.
  const worktree = openWorktree(place);
  if (worktree) return worktree;
  if (/git-lfs|filter.*lfs/.test(result.stderr))
    throw new Refusal(
      'This repository keeps files in Git LFS, and git-lfs could not fetch them. Install it, then retry.',
    );
  throw new GitError(args, result);
}

/** Moves a worktree's git folder out of the repository. It still shares all with that, but is no longer listed there. */
export async function unlisted(worktree: Worktree, gitDir: string): Promise<Worktree> {
  await cp(worktree.gitDir, gitDir, { recursive: true, preserveTimestamps: true });
  await writeFile(join(gitDir, 'commondir'), `${sharedGitDir(worktree)}\n`);
  await put(join(worktree.path, '.git'), `gitdir: ${gitDir}\n`);
  await removeTree(worktree.gitDir);
  return { ...worktree, gitDir };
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

const REMOVING = /\.removing-\d+$/;

/** The link goes before the files, since a later worktree may be given a git folder of the same name. */
export async function deleteWorktreeFolder(folder: string): Promise<void> {
  const gitDir = linkedGitDir(folder);
  if (gitDir && isLinkedWorktree(folder)) await removeTree(gitDir);
  await rm(join(folder, '.git'), { force: true });
  await removeTree(folder);
}

/** Finishes the removals that a crash cut short. */
export async function finishRemovals(ownFolder: string): Promise<void> {
  for (const name of await namesIn(ownFolder))
    if (REMOVING.test(name)) await deleteWorktreeFolder(join(ownFolder, name));
}

/** Removes a worktree, provided that it is registered and, with links resolved, lies inside one of `ownFolders`. */
export async function removeWorktree({ repo, path }: Worktree, ownFolders: string[]): Promise<void> {
  const own = await Promise.all(ownFolders.filter(existsSync).map((folder) => realpath(folder)));
  const real = await realpath(path);
  const [, ...linked] = await listWorktrees(repo);
  if (!linked.some((entry) => entry.path === real) || !own.some((folder) => isInside(folder, real)))
    throw new Refusal(`${path} is not a worktree that Ralphboard made, so it is left alone.`);
  // It leaves its place in one step. Half a worktree would pass for one in which somebody has deleted files.
  const leaving = `${real}.removing-${Date.now()}`;
  await rename(real, leaving);
  await deleteWorktreeFolder(leaving);
  await removeStubbornTree(new SandboxFolder(path).path);
}

export const deleteBranch = (repo: string, branch: string): Promise<unknown> =>
  runGit(repo, ['branch', '--quiet', '-D', branch], { expect: [1] });

/** Reconnects worktrees after their repository has moved. */
export const repairWorktrees = (repo: string, paths: string[]): Promise<unknown> =>
  runGit(repo, ['worktree', 'repair', ...paths], { expect: 'any' });

import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { someOf } from '@shared/text';
import { readIfPresent } from '../support/files';
import { optionsFor } from './hidden';
import { identityFor } from './identity';
import { branchRef, commitAndTree, isAncestor, resolveRef, setRef } from './refs';
import { fieldsOf, git, GitTimeout, literal, outputOf, runGit } from './run';
import { resetTo, snapshot } from './snapshot';
import type { Worktree } from './worktree';

export const isMerging = ({ gitDir }: Worktree): boolean => existsSync(join(gitDir, 'MERGE_HEAD'));

export const unmergedFiles = async (cwd: string): Promise<string[]> =>
  fieldsOf(await git(cwd, ['diff', '--name-only', '-z', '--diff-filter=U']));

/** A git command that was killed leaves its lock behind. Call this only when the worktree's processes are all dead. */
export const clearIndexLock = ({ gitDir }: Worktree): Promise<void> => rm(join(gitDir, 'index.lock'), { force: true });

/**
 * An agent may have left its branch. Work that builds on the branch counts as the task's. Anything else, such as a
 * bisect that was cut short, is kept under `ref` and undone, and what is returned says so.
 */
export async function returnToBranch(worktree: Worktree, ref: string): Promise<string | null> {
  const { path, gitDir, branch } = worktree;
  if (!branch || readIfPresent(join(gitDir, 'HEAD'))?.trim() === `ref: ${branchRef(branch)}`) return null;
  const tip = await resolveRef(path, branchRef(branch));
  const buildsOnBranch = !tip || (await isAncestor(path, tip, 'HEAD'));
  await (buildsOnBranch ? setRef(path, branchRef(branch), 'HEAD') : snapshot(worktree, ref));
  await runGit(path, ['rebase', '--quit'], { expect: 'any' });
  await git(path, ['symbolic-ref', 'HEAD', branchRef(branch)]);
  if (buildsOnBranch) return null;
  await resetTo(worktree, tip);
  return `The run ended away from its branch. What it had there is kept as ${ref}, and the worktree is back on ${branch}.`;
}

/** Files of the merge under way that still hold conflict markers, whether or not they have been staged. */
async function stillConflicted({ path, supervision }: Worktree): Promise<string[]> {
  const changedFrom = async (side: string): Promise<string[]> =>
    fieldsOf(await git(path, ['diff', '--name-only', '-z', side], { supervision }));
  const theirs = new Set(await changedFrom('MERGE_HEAD'));
  const files = (await changedFrom('HEAD')).filter((file) => theirs.has(file)).map(literal);
  if (files.length === 0) return [];
  return fieldsOf(await git(path, ['grep', '-l', '-z', '-E', '^(<{7}|>{7}) ', '--', ...files], { expect: [1] }));
}

export interface Committed {
  commit: string;
  /** The tree of all the work, which is the commit's own unless there is an error. */
  tree: string;
  error: string | null;
}

/** Commits everything in the worktree, with the user's hooks. A refusal is reported, and leaves the work in place. */
export async function commitAll(worktree: Worktree, message: string): Promise<Committed> {
  const { path } = worktree;
  const options = optionsFor(worktree);
  const conflicted = isMerging(worktree) ? await stillConflicted(worktree) : [];
  if (conflicted.length > 0)
    return { ...(await commitAndTree(path)), error: `Conflict markers remain in: ${someOf(conflicted)}` };

  const [added, head] = await Promise.all([
    runGit(path, ['add', '--all'], { ...options, expect: 'any' }),
    commitAndTree(path),
  ]);
  if (added.code !== 0) return { ...head, error: outputOf(added) };
  const tree = await git(path, ['write-tree']);
  if (tree === head.tree && !isMerging(worktree)) return { ...head, error: null };

  const args = ['commit', '--quiet', ...(isMerging(worktree) ? ['--no-edit'] : ['--file=-'])];
  const env = await identityFor(worktree.repo);
  const result = await runGit(path, args, { ...options, env, input: message, expect: 'any' }).catch(
    (error: unknown) => {
      // A hook that hangs has refused the commit as surely as one that fails.
      if (error instanceof GitTimeout) return { code: -1, stdout: '', stderr: error.message };
      throw error;
    },
  );
  if (result.code !== 0) return { commit: head.commit, tree, error: outputOf(result) || 'A commit hook failed.' };
  return { ...(await commitAndTree(path)), error: null };
}

/** Commits one file that is otherwise hidden. It is the app's own bookkeeping, so no hook can hold it up. */
export async function commitHiddenFile(
  { path, repo, supervision }: Worktree,
  file: string,
  message: string,
): Promise<void> {
  await git(path, ['update-index', '--no-skip-worktree', '--', file]);
  try {
    if ((await git(path, ['diff', '--name-only', 'HEAD', '--', literal(file)], { supervision })) === '') return;
    const args = ['commit', '--quiet', '--no-verify', '--file=-', '--only', '--', literal(file)];
    await git(path, args, { env: await identityFor(repo), input: message, supervision });
  } finally {
    await git(path, ['update-index', '--skip-worktree', '--', file]);
  }
}

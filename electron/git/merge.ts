import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@shared/refusal';
import { someOf } from '@shared/text';
import type { MergeStrategy } from '@shared/words';
import { commitStaged } from './commit';
import { isMerging, previewMerge, unmergedFiles } from './conflicts';
import { changedFiles } from './diff';
import { NO_HOOKS } from './shield';
import { withHiddenLifted } from './hidden';
import { identityFor } from './identity';
import { branchRef, commitAndTree, isAncestor } from './refs';
import { fieldsOf, git, GitError, outputOf, runGit, type GitOptions, type Supervision } from './run';
import { followMerge } from './submodules';
import { checkoutOf, uncancellable, type Worktree } from './worktree';

/** Whether `base` has all the changes of `work`: it descends from it, or merging it would change nothing. */
export async function holdsWork(repo: string, base: string, work: string): Promise<boolean> {
  if (await isAncestor(repo, work, base)) return true;
  const { tree, conflicts } = await previewMerge(repo, base, work);
  return conflicts.length === 0 && tree === (await commitAndTree(repo, base)).tree;
}

/** Returns the files that conflict. Any other failure is an error. */
async function runMerge(cwd: string, args: string[], options: GitOptions): Promise<string[]> {
  const result = await runGit(cwd, args, { ...options, expect: 'any' });
  const conflicts = result.code === 0 ? [] : await unmergedFiles(cwd);
  if (result.code !== 0 && conflicts.length === 0) throw new GitError(args, result);
  return conflicts;
}

/**
 * Merges into one of the app's worktrees. Returns the files that conflict, leaving the merge under way. `settle` may
 * resolve some first.
 */
export function mergeInto(
  worktree: Worktree,
  ref: string,
  message: string,
  settle?: (conflicts: string[]) => Promise<string[]>,
): Promise<string[]> {
  return withHiddenLifted(worktree, async (options) => {
    if (isMerging(worktree)) return unmergedFiles(worktree.path);
    const args = ['merge', '--quiet', '--ff', '--no-verify', '--no-autostash', '-m', message, ref];
    const [env, before] = await Promise.all([identityFor(worktree.repo), commitAndTree(worktree.path)]);
    const conflicts = await runMerge(worktree.path, args, { ...options, env });
    await followMerge(uncancellable(worktree), before.commit);
    const left = (await settle?.(conflicts)) ?? conflicts;
    if (left.length === 0 && isMerging(worktree))
      await git(worktree.path, ['commit', '--quiet', '--no-verify', '-m', message], { ...options, env });
    return left;
  });
}

/** In a scratch worktree on the base, stages the work for the commit that would land. Returns the files that conflict. */
export function stageMerge({ path, supervision }: Worktree, work: string, strategy: MergeStrategy): Promise<string[]> {
  const how = strategy === 'squash' ? ['--ff', '--squash'] : ['--no-ff'];
  // A squash would run the post-merge hook, which belongs to the moment when the base really moves.
  return runMerge(path, ['merge', '--quiet', '--no-commit', ...how, work], { config: NO_HOOKS, supervision });
}

/** Makes that commit as the user: with their identity, hooks and signing. */
export async function commitMerge(scratch: Worktree, message: string): Promise<void> {
  const result = await commitStaged(scratch, message, 'feat');
  if (result.code !== 0)
    throw new Refusal(`The merge commit was refused, and the base is unchanged.\n${outputOf(result)}`);
}

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** Refuses if moving the base to `to` would touch anything that the user has not committed in their checkout. */
export async function requireNoOverlap(
  repo: string,
  base: string,
  to: string,
  supervision: Supervision,
): Promise<void> {
  const checkout = await checkoutOf(repo, base);
  if (!checkout) return;
  const args = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const dirty = new Set(fieldsOf(await git(checkout, args, { supervision })).map((entry) => entry.slice(3)));
  const overlap: string[] = [];
  for (const { path, oldPath, status } of await changedFiles(repo, branchRef(base), to)) {
    // A new file would also overwrite one that is merely ignored.
    const isInTheWay = (status === 'added' || status === 'renamed') && isFile(join(checkout, path));
    if (isInTheWay || dirty.has(path)) overlap.push(path);
    if (oldPath !== null && dirty.has(oldPath)) overlap.push(oldPath);
  }
  if (overlap.length > 0) {
    throw new Refusal(
      `Uncommitted changes in ${checkout} overlap with this work: ${someOf(overlap, 20)}. Commit or move them, then try again.`,
    );
  }
}

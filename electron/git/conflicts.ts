import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { changedPaths } from './diff';
import { fieldsOf, git, GitError, literal, runGit } from './run';
import { workingTree } from './staging';
import type { Worktree } from './worktree';

export const isMerging = ({ gitDir }: Worktree): boolean => existsSync(join(gitDir, 'MERGE_HEAD'));

export const unmergedFiles = async (cwd: string): Promise<string[]> =>
  fieldsOf(await git(cwd, ['diff', '--name-only', '-z', '--diff-filter=U']));

/** What merging would give, worked out without touching any checkout. */
export async function previewMerge(
  repo: string,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
  const result = await runGit(repo, args, { expect: [1] });
  const [tree = '', ...conflicts] = fieldsOf(result.stdout);
  // Exit code 1 means conflicts, but also a bad ref.
  if (!/^[0-9a-f]{40,}$/.test(tree)) throw new GitError(args, result);
  return { tree, conflicts };
}

/** Those of the files that hold conflict markers, in a commit or else in the worktree. */
export async function withMarkers(cwd: string, files: string[], commit?: string): Promise<string[]> {
  if (files.length === 0) return [];
  const args = ['grep', '-l', '-z', '-E', '^(<{7}|>{7}) ', ...(commit ? [commit] : []), '--', ...files.map(literal)];
  const found = fieldsOf(await git(cwd, args, { expect: [1] }));
  return commit ? found.map((entry) => entry.slice(commit.length + 1)) : found;
}

/** The conflicts of the merge under way that nobody has settled. */
export interface Unresolved {
  /** Files that still hold markers, whether or not they have been staged. */
  marked: string[];
  /** Files that can hold none, such as a picture or one that a side deleted, and are as git left them. */
  unchosen: string[];
}

export async function unresolvedIn(worktree: Worktree): Promise<Unresolved> {
  const { path, supervision } = worktree;
  // A stash or a cherry-pick can conflict too.
  if (!isMerging(worktree)) return { marked: await withMarkers(path, await unmergedFiles(path)), unchosen: [] };
  const changedFrom = async (side: string): Promise<string[]> =>
    fieldsOf(await git(path, ['diff', '--name-only', '-z', side], { supervision }));
  const theirs = new Set(await changedFrom('MERGE_HEAD'));
  const marked = await withMarkers(
    path,
    (await changedFrom('HEAD')).filter((file) => theirs.has(file)),
  );
  const others = (await unmergedFiles(path)).filter((file) => !marked.includes(file));
  if (others.length === 0) return { marked, unchosen: [] };
  const { tree } = await previewMerge(path, 'HEAD', 'MERGE_HEAD');
  const touched = await changedPaths(path, tree, await workingTree(worktree));
  return { marked, unchosen: others.filter((file) => !touched.includes(file)) };
}

/** Files that a merge among the commits `from..to` was concluded with, markers and all, and that have them still. */
export async function committedMarkers(cwd: string, from: string, to: string): Promise<string[]> {
  const args = ['log', '--merges', '-c', '--name-only', '--format=', '--no-show-signature', '-z', `${from}..${to}`];
  const marked = await withMarkers(cwd, [...new Set(fieldsOf(await git(cwd, args)))], to);
  const meant = await withMarkers(cwd, marked, from);
  return marked.filter((file) => !meant.includes(file));
}

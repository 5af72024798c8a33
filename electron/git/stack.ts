import type { Stack } from '@shared/model/stack';
import { previewMerge } from './conflicts';
import { resetKeepingFiles } from './hidden';
import { APP_IDENTITY, identityFor } from './identity';
import { isAncestor } from './refs';
import { git, linesOf } from './run';
import type { Worktree } from './worktree';

/** Dated like its parents, so that the two sides of a diamond come to the very same commit. */
async function joining(repo: string, tree: string, parents: string[], message: string): Promise<string> {
  const times = linesOf(await git(repo, ['show', '-s', '--no-show-signature', '--format=%ct', ...parents]));
  const date = `@${Math.max(...times.map(Number))} +0000`;
  const env = { ...APP_IDENTITY, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const args = ['commit-tree', '--no-gpg-sign', '-m', message, ...parents.flatMap((parent) => ['-p', parent]), tree];
  return git(repo, args, { env });
}

/** One commit with the work of them all. Files in which they conflict keep their markers. */
export async function combine(repo: string, commits: string[]): Promise<{ commit: string; clashes: string[] }> {
  const [first = '', ...others] = linesOf(await git(repo, ['merge-base', '--independent', ...commits])).sort();
  const clashes = new Set<string>();
  let commit = first;
  for (const other of others) {
    const { tree, conflicts } = await previewMerge(repo, commit, other);
    for (const file of conflicts) clashes.add(file);
    commit = await joining(repo, tree, [commit, other], 'Merge the branches below');
  }
  return { commit, clashes: [...clashes] };
}

/**
 * A commit with the files of `next` that descends from `old`. Merging it into a branch that began at `old` applies
 * just the difference between the two, even if a squash or a rewind has cut the history between them.
 */
export const inPlaceOf = async (repo: string, old: string, next: string): Promise<string> =>
  (await isAncestor(repo, old, next)) ? next : joining(repo, `${next}^{tree}`, [old, next], 'Merge what is below now');

/** Whether the branch has commits of an earlier stack that neither this one nor the base has. */
export async function holdsDropped(cwd: string, tip: string, { commit, cut }: Stack, base: string): Promise<boolean> {
  if (!cut || cut.bridge === commit) return false;
  const shared = linesOf(await git(cwd, ['merge-base', '--all', cut.bridge, tip], { expect: [1] }));
  return shared.length > 0 && (await git(cwd, ['rev-list', '-1', ...shared, `^${commit}`, `^${base}`])) !== '';
}

/** Makes the branch one commit on top of `parent`, with the files that it has. */
export async function flattenOnto(worktree: Worktree, parent: string, message: string): Promise<void> {
  const options = { env: await identityFor(worktree.repo), input: `${message}\n` };
  await resetKeepingFiles(worktree, await git(worktree.path, ['commit-tree', '-p', parent, 'HEAD^{tree}'], options));
}

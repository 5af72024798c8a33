import { hiddenIn, resetKeepingFiles } from './hidden';
import { identityFor } from './identity';
import { branchRef, setRef } from './refs';
import { git, linesOf, literal } from './run';
import { withScratchIndex } from './scratch-index';
import { uncancellable, type Worktree } from './worktree';

async function copyCommit({ path, repo }: Worktree, commit: string, tree: string, parents: string[]): Promise<string> {
  const [name = '', email = '', date = '', message = ''] = (
    await git(path, ['show', '-s', '--format=%an%x00%ae%x00%aI%x00%B', commit])
  ).split('\0');
  const env = { ...(await identityFor(repo)), GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
  return git(path, ['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), tree], { env, input: message });
}

/** The commits that a run made: those after `since` that the base does not have. */
interface Range {
  since: string;
  base: string;
}

const commitsIn = ({ since, base }: Range): string[] => [
  '--ignore-missing',
  'HEAD',
  `^${since}`,
  `^${branchRef(base)}`,
];

export async function committedHidden(worktree: Worktree, range: Range): Promise<boolean> {
  const specs = hiddenIn(worktree).paths.map(literal);
  const args = ['rev-list', '--no-merges', '--full-history', '-1', ...commitsIn(range), '--', ...specs];
  return specs.length > 0 && (await git(worktree.path, args)) !== '';
}

/**
 * If a run committed a hidden file by force, its commits are made again without it.
 * The originals are kept under `ref`.
 */
export async function scrubHidden(worktree: Worktree, range: Range, ref: string): Promise<void> {
  const { path } = worktree;
  const specs = hiddenIn(worktree).paths.map(literal);
  await setRef(path, ref, 'HEAD');
  const copies = new Map<string, string>();
  let tip = 'HEAD';
  const oldestFirst = await git(path, ['rev-list', '--reverse', '--topo-order', '--parents', ...commitsIn(range)]);
  for (const line of linesOf(oldestFirst)) {
    const [commit = '', ...originals] = line.split(' ');
    const parents = originals.map((parent) => copies.get(parent) ?? parent);
    const tree = await withScratchIndex(uncancellable(worktree), async (options) => {
      await git(path, ['read-tree', commit], options);
      await git(path, ['reset', '--quiet', '--no-refresh', parents.at(-1) ?? range.since, '--', ...specs], options);
      return git(path, ['write-tree'], options);
    });
    const isEmpty = parents.length === 1 && tree === (await git(path, ['rev-parse', `${parents[0]}^{tree}`]));
    tip = (isEmpty && parents[0]) || (await copyCommit(worktree, commit, tree, parents));
    copies.set(commit, tip);
  }
  await resetKeepingFiles(worktree, tip);
}

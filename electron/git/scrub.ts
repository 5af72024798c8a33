import { resetKeepingFiles } from './hidden';
import { identityFor } from './identity';
import { commitAndTree, resolveRef, setRef } from './refs';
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

/** The commits after `since` that are not among `others`, and the paths that none of them may touch. */
export interface Range {
  since: string;
  others: string[];
  paths: string[];
}

const commitsIn = ({ since, others }: Range, tip = 'HEAD'): string[] => [
  '--ignore-missing',
  tip,
  `^${since}`,
  ...others.map((ref) => `^${ref}`),
];

/** Git gives a letter for each parent. A merge rightly combines changes, so it counts only for what no parent had. */
const TOUCHED = /^(\w|A{2,})\t/m;

export async function committedHidden({ path }: { path: string }, range: Range, tip = 'HEAD'): Promise<boolean> {
  const specs = range.paths.map(literal);
  const log = ['log', '--full-history', '-c', '--name-status', '--no-renames', '--no-show-signature', '--format='];
  const changes = specs.length > 0 ? await git(path, [...log, ...commitsIn(range, tip), '--', ...specs]) : '';
  // Without its base, all of history would pass for the task's.
  return TOUCHED.test(changes) && (await resolveRef(path, range.since)) !== null;
}

/**
 * Makes the commits again without the hidden files that somebody has put in them. The originals are kept under `ref`.
 */
export async function scrubHidden(worktree: Worktree, range: Range, ref: string): Promise<void> {
  const { path } = worktree;
  const specs = range.paths.map(literal);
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
    const hasTree = async (other = ''): Promise<boolean> => tree === (await commitAndTree(path, other)).tree;
    if (parents.join() === originals.join() && (await hasTree(commit))) tip = commit;
    else if (parents.length === 1 && (await hasTree(parents[0]))) tip = parents.join();
    else tip = await copyCommit(worktree, commit, tree, parents);
    copies.set(commit, tip);
  }
  await resetKeepingFiles(worktree, tip);
}

import { lstatSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent } from '../support/files';
import { isMerging } from './conflicts';
import { changedFiles } from './diff';
import { withHiddenLifted } from './hidden';
import { restoreInner, saveInner } from './inner-work';
import { filesIn, isNamed, writeFiles } from './loose-files';
import { commitTree, setRefs } from './refs';
import { fieldsOf, git, literal, type GitOptions } from './run';
import { commitState, partsOf, type Parts } from './saved-state';
import { withScratchIndex } from './scratch-index';
import { workingTree, type TreeOptions } from './staging';
import { submodulesOf, updateSubmodules } from './submodules';
import { uncancellable, type Worktree } from './worktree';

/** Keeps a tree under refs, as a commit on top of HEAD that is on no branch. */
export async function saveTree({ path }: Worktree, tree: string, refs: string[], parts: Parts = {}): Promise<string> {
  const commit = await commitState(path, tree, parts);
  await setRefs(path, refs, commit);
  return commit;
}

const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);

/** What is staged, and the merge under way if there is one. */
async function indexParts(worktree: Worktree): Promise<Parts> {
  const { path, gitDir } = worktree;
  const unmerged = await git(path, ['ls-files', '--unmerged', '-z']);
  const tree = await withScratchIndex(worktree, async (options) => {
    const input = fieldsOf(unmerged).map(pathOf).join('\0');
    if (input) await git(path, ['update-index', '--force-remove', '-z', '--stdin'], { ...options, input });
    return git(path, ['write-tree'], options);
  });
  const staged = await commitTree(path, tree, [], 'Staged files');
  const head = readIfPresent(join(gitDir, 'MERGE_HEAD'))?.split('\n')[0];
  return {
    staged,
    unmerged,
    merge: head ? { head, message: readIfPresent(join(gitDir, 'MERGE_MSG')) ?? '' } : undefined,
  };
}

/** All that git can see of a worktree: its files, an unfinished merge, and work in submodules. */
export async function readState(
  worktree: Worktree,
  options: TreeOptions = {},
): Promise<{ tree: string; parts: Parts }> {
  const submodules = [];
  for (const inner of await submodulesOf(worktree)) submodules.push(await saveInner(inner, { withFiles: true }));
  const index = options.isLastChance || isMerging(worktree) ? await indexParts(worktree) : {};
  const parts = { ...index, submodules: submodules.filter((saved) => saved !== null) };
  return { tree: await workingTree(worktree, options), parts };
}

/** Keeps that under refs. */
export async function snapshot(worktree: Worktree, refs: string[], options?: TreeOptions): Promise<string> {
  const { tree, parts } = await readState(worktree, options);
  return saveTree(worktree, tree, refs, parts);
}

/** One that cannot be had is left for set-up, which tries again and stops the task. */
const tryUpdatingSubmodules = (worktree: Worktree): Promise<unknown> =>
  Promise.allSettled([updateSubmodules(worktree, { saved: true })]);

/** Makes the worktree exactly `commit`. Ignored and hidden files stay. The caller has saved the rest. */
export async function resetTo(worktree: Worktree, commit: string): Promise<void> {
  // Forced twice, it also removes repositories.
  const clean = ['clean', '--quiet', '--force', '--force', '-d'];
  await withHiddenLifted(worktree, async (options) => {
    await git(worktree.path, ['reset', '--quiet', '--hard', commit], options);
    await git(worktree.path, clean, options);
  });
  const submodules = await submodulesOf(worktree);
  if (submodules.length > 0) await tryUpdatingSubmodules(uncancellable(worktree));
  for (const { path } of submodules) await git(path, clean);
}

async function restoreIndex(
  { path, gitDir }: Worktree,
  { staged, unmerged, merge }: Parts,
  options: GitOptions,
): Promise<void> {
  await git(path, ['reset', '--quiet', ...(staged ? [staged, '--', '.'] : [])], options);
  if (unmerged) await git(path, ['update-index', '-z', '--index-info'], { input: unmerged });
  if (!merge) return;
  await writeFile(join(gitDir, 'MERGE_MSG'), merge.message);
  await writeFile(join(gitDir, 'MERGE_HEAD'), `${merge.head}\n`);
}

/**
 * Lays a saved state over a clean worktree that stands on its parent. Ignored files that are there stay as they are.
 * Returns the submodules whose work could not be put back, as when they cannot be cloned just now.
 */
export async function applySnapshot(given: Worktree, state: string): Promise<string[]> {
  const worktree = uncancellable(given);
  const { path, supervision } = worktree;
  const parts = await partsOf(path, state);
  const { ignored, submodules = [] } = parts;
  await withHiddenLifted(worktree, async (options) => {
    await git(path, ['read-tree', '-u', '--reset', state], options);
    await tryUpdatingSubmodules(worktree);
    await restoreIndex(worktree, parts, options);
  });
  const writeMissing = (commit: string, files: string[]): Promise<void> =>
    writeFiles(
      { cwd: path, supervision },
      commit,
      files.filter((file) => isNamed(file) && !isThere(join(path, file))),
      path,
    );
  // Git has left out those that lie outside a sparse checkout.
  const drafts = (await changedFiles(path, `${state}^`, state)).filter(({ status }) => status !== 'deleted');
  await writeMissing(
    state,
    drafts.map((file) => file.path),
  );
  if (ignored) await writeMissing(ignored, await filesIn(path, ignored));
  const failed: string[] = [];
  for (const saved of submodules) if (!(await restoreInner(worktree, saved))) failed.push(saved.place);
  return failed;
}

/** Makes these files what they are in the tree `to`, removing those that it lacks. The worktree is the tree `from`. */
export function restoreFiles(worktree: Worktree, paths: string[], from: string, to: string): Promise<void> {
  return withScratchIndex(worktree, async (options) => {
    await git(worktree.path, ['read-tree', from], options);
    const args = [
      'restore',
      `--source=${to}`,
      '--staged',
      '--worktree',
      '--pathspec-from-file=-',
      '--pathspec-file-nul',
    ];
    await git(worktree.path, args, { ...options, input: paths.map(literal).join('\0') });
  });
}

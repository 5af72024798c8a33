import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent } from '../support/files';
import { isMerging } from './conflicts';
import { withHiddenLifted } from './hidden';
import { filesIn, writeFiles } from './loose-files';
import { commitTree, setRefs } from './refs';
import { fieldsOf, git, literal, type GitOptions } from './run';
import { commitState, partsOf, type Parts } from './saved-state';
import { withScratchIndex } from './scratch-index';
import { workingTree, type TreeOptions } from './staging';
import { restoreInner, saveInner, submodulesOf, updateSubmodules } from './submodules';
import { uncancellable, type Worktree } from './worktree';

/** Keeps a tree under refs, as a commit on top of HEAD that is on no branch. */
export async function saveTree({ path }: Worktree, tree: string, refs: string[], parts: Parts = {}): Promise<string> {
  const commit = await commitState(path, tree, parts);
  await setRefs(path, refs, commit);
  return commit;
}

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
  if (!head) return unmerged ? {} : { staged };
  return { staged, merge: { head, unmerged, message: readIfPresent(join(gitDir, 'MERGE_MSG')) ?? '' } };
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

/** Makes the worktree exactly `commit`. Ignored and hidden files stay. The caller has saved the rest. */
export async function resetTo(worktree: Worktree, commit: string): Promise<void> {
  // Forced twice, it also removes repositories.
  const clean = ['clean', '--quiet', '--force', '--force', '-d'];
  await withHiddenLifted(worktree, async (options) => {
    await git(worktree.path, ['reset', '--quiet', '--hard', commit], options);
    await git(worktree.path, clean, options);
  });
  const submodules = await submodulesOf(worktree);
  if (submodules.length > 0) await updateSubmodules(uncancellable(worktree), { saved: true });
  for (const { path } of submodules) await git(path, clean);
}

async function restoreIndex({ path, gitDir }: Worktree, { staged, merge }: Parts, options: GitOptions): Promise<void> {
  await git(path, ['reset', '--quiet', ...(staged ? [staged, '--', '.'] : [])], options);
  if (!merge) return;
  if (merge.unmerged) await git(path, ['update-index', '-z', '--index-info'], { input: merge.unmerged });
  await writeFile(join(gitDir, 'MERGE_MSG'), merge.message);
  await writeFile(join(gitDir, 'MERGE_HEAD'), `${merge.head}\n`);
}

/** Lays a saved state over a clean worktree that stands on its parent. Ignored files that are there stay as they are. */
export async function applySnapshot(given: Worktree, state: string): Promise<void> {
  const worktree = uncancellable(given);
  const { path, supervision } = worktree;
  const parts = await partsOf(path, state);
  const { ignored, submodules = [] } = parts;
  await withHiddenLifted(worktree, async (options) => {
    await git(path, ['read-tree', '-u', '--reset', state], options);
    // With no work in them, a failure can wait for set-up, which tries again and stops the task.
    const [updated] = await Promise.allSettled([updateSubmodules(worktree, { saved: true })]);
    if (updated.status === 'rejected' && submodules.length > 0) throw updated.reason;
    await restoreIndex(worktree, parts, options);
  });
  for (const saved of submodules) await restoreInner(worktree, saved);
  if (!ignored) return;
  const missing = (await filesIn(path, ignored)).filter((file) => !existsSync(join(path, file)));
  await writeFiles({ cwd: path, supervision }, ignored, missing, path);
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

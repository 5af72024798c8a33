import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { branchRef, branchTips, commitTree, resolveRef, setRef } from './refs';
import { currentBranch } from './repository';
import { git, linesOf, runGit } from './run';
import type { SavedInner } from './saved-state';
import { workingTree } from './staging';
import { fetchCommit, hasEdits, isUnpushed, type Inner } from './submodules';
import type { Worktree } from './worktree';

/** Newest first. */
async function stashesIn(cwd: string): Promise<{ commit: string; message: string }[]> {
  const lines = linesOf(await git(cwd, ['stash', 'list', '--format=%H %gs']));
  return lines.map((line) => ({
    commit: line.slice(0, line.indexOf(' ')),
    message: line.slice(line.indexOf(' ') + 1),
  }));
}

/** Copies what only an inner repository has into the outer one. Null if there is nothing. The caller gives it a ref. */
export async function saveInner(inner: Inner, { withFiles }: { withFiles: boolean }): Promise<SavedInner | null> {
  const { path, repo, place, gitDir, supervision } = inner;
  const head = await resolveRef(path, 'HEAD');
  if (!head) return null;
  const [branches, stashes] = await Promise.all([branchTips(path), stashesIn(path)]);
  const tips = [head, ...branches.values(), ...stashes.map(({ commit }) => commit)];
  const isEdited = withFiles && (await hasEdits(inner, 'normal'));
  const hasOwnCommits = await isUnpushed(inner, ...tips);
  if (!isEdited && !hasOwnCommits) return null;

  const isShallow = (): boolean => existsSync(join(gitDir, 'shallow'));
  // The branch may name a submodule's commit, so that is worth fetching its history for.
  // A clone that was made in a sandbox has an address that nobody has agreed to.
  if (withFiles && hasOwnCommits && isShallow() && !supervision.runner.isSandbox)
    await runGit(path, ['fetch', '--quiet', '--unshallow'], { expect: 'any', supervision });
  const tree = isEdited ? await workingTree(inner) : `${head}^{tree}`;
  // A history that is cut off cannot be copied into a whole one, so a shallow clone gives only its files.
  const commit = await commitTree(path, tree, isShallow() ? [] : tips, place);
  // Unlike `fetch`, this does not fail while another worktree of the repository is half made.
  await git(repo, ['fetch-pack', '--quiet', '--no-progress', path, commit], {
    config: ['protocol.version=2', 'protocol.file.allow=always'],
  });
  if (isShallow()) return { place, head, commit };
  const branch = await currentBranch(path);
  return { place, head, commit, branch, branches: Object.fromEntries(branches), stashes };
}

async function restoreRefs(cwd: string, { branch, branches = {}, stashes = [] }: SavedInner): Promise<void> {
  for (const [name, tip] of Object.entries(branches)) await setRef(cwd, branchRef(name), tip);
  if (branch) await git(cwd, ['symbolic-ref', 'HEAD', branchRef(branch)]);
  const present = (await stashesIn(cwd)).map(({ commit }) => commit);
  for (const { commit, message } of stashes.toReversed())
    if (!present.includes(commit)) await git(cwd, ['stash', 'store', '--quiet', `--message=${message}`, commit]);
}

/** Returns whether it could. */
export async function restoreInner(worktree: Worktree, saved: SavedInner): Promise<boolean> {
  const { place, head, commit } = saved;
  const path = join(worktree.path, place);
  if (!existsSync(join(path, '.git')) || !(await fetchCommit(path, worktree.repo, commit))) return false;
  const standsOn = (await resolveRef(path, `${head}^{commit}`)) ?? (await git(path, ['rev-parse', 'HEAD']));
  await git(path, ['checkout', '--quiet', '--force', '--detach', commit]);
  await git(path, ['reset', '--quiet', standsOn]);
  await restoreRefs(path, saved);
  return true;
}

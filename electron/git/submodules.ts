import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isAmong } from '../support/files';
import { commitTree, resolveRef, setRef } from './refs';
import { fieldsOf, git, GitError, linesOf, literal, runGit, succeeds } from './run';
import { LINK_MODE, readSubmodules, workingTree } from './staging';
import type { Worktree } from './worktree';

/** A repository inside a worktree, such as a submodule. Its objects go when the worktree does. */
export interface Inner extends Worktree {
  /** Its path from the top of the worktree. */
  place: string;
}

export async function innerRepository({ repo, path: top, supervision }: Worktree, place: string): Promise<Inner> {
  const path = join(top, place);
  return { repo, path, place, supervision, branch: null, gitDir: await git(path, ['rev-parse', '--absolute-git-dir']) };
}

/** Those that have been cloned, at any depth, each before those inside it. */
export async function submodulesOf(worktree: Worktree, within = ''): Promise<Inner[]> {
  const found: Inner[] = [];
  for (const path of (await readSubmodules(join(worktree.path, within))).paths) {
    const place = within + path;
    if (!existsSync(join(worktree.path, place, '.git'))) continue;
    found.push(await innerRepository(worktree, place), ...(await submodulesOf(worktree, `${place}/`)));
  }
  return found;
}

/** Copies a commit, with its history, from another repository on this machine. Returns whether it could. */
export const fetchCommit = (into: string, from: string, refspec: string): Promise<boolean> =>
  succeeds(into, ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', from, refspec], {
    // The first version of the protocol serves only what a ref names.
    config: ['protocol.version=2', 'protocol.file.allow=always'],
  });

/** Whether any of these revisions has a commit that no remote is known to have. */
export const isUnpushed = async ({ path }: Inner, ...revisions: string[]): Promise<boolean> =>
  (await git(path, ['rev-list', '-1', '--ignore-missing', ...revisions, '--not', '--remotes'])) !== '';

const isCheckedOut = ({ gitDir }: Inner): boolean => existsSync(join(gitDir, 'index'));

export const hasEdits = async (inner: Inner, untracked: 'no' | 'normal'): Promise<boolean> =>
  isCheckedOut(inner) &&
  (await git(inner.path, [
    'status',
    '--porcelain',
    `--untracked-files=${untracked}`,
    '--ignore-submodules=untracked',
  ])) !== '';

/** An inner repository's work, as a commit that the outer one has. */
export interface SavedInner {
  place: string;
  /** What it had checked out. */
  head: string;
  commit: string;
}

/** Copies what only an inner repository has into the outer one. Null if there is nothing. The caller gives it a ref. */
export async function saveInner(inner: Inner, { withFiles }: { withFiles: boolean }): Promise<SavedInner | null> {
  const { path, repo, place } = inner;
  const head = await resolveRef(path, 'HEAD');
  if (!head) return null;
  const tips = [
    head,
    ...linesOf(await git(path, ['for-each-ref', '--format=%(objectname)', 'refs/heads', 'refs/stash'])),
  ];
  const isEdited = withFiles && (await hasEdits(inner, 'normal'));
  const hasOwnCommits = await isUnpushed(inner, ...tips);
  if (!isEdited && !hasOwnCommits) return null;
  const isShallow = (): boolean => existsSync(join(inner.gitDir, 'shallow'));
  // The branch may name a submodule's commit, so that is worth fetching its history for.
  if (withFiles && hasOwnCommits && isShallow())
    await runGit(path, ['fetch', '--quiet', '--unshallow'], { expect: 'any', supervision: inner.supervision });
  const tree = isEdited ? await workingTree(inner) : `${head}^{tree}`;
  // A history that is cut off cannot be copied into a whole one, so a shallow clone gives only its files.
  const commit = await commitTree(path, tree, isShallow() ? [] : tips, place);
  if (!(await fetchCommit(repo, path, commit))) throw new Error(`The work in ${path} could not be saved.`);
  return { place, head, commit };
}

/** Returns whether it could. */
export async function restoreInner(worktree: Worktree, { place, head, commit }: SavedInner): Promise<boolean> {
  const path = join(worktree.path, place);
  if (!existsSync(join(path, '.git')) || !(await fetchCommit(path, worktree.repo, commit))) return false;
  const standsOn = (await resolveRef(path, `${head}^{commit}`)) ?? (await git(path, ['rev-parse', 'HEAD']));
  await git(path, ['checkout', '--quiet', '--force', '--detach', commit]);
  await git(path, ['reset', '--quiet', standsOn]);
  return true;
}

/** The commit that the index wants for each submodule. */
async function wantedCommits(cwd: string, paths: string[]): Promise<{ place: string; commit: string }[]> {
  return fieldsOf(await git(cwd, ['ls-files', '-z', '--stage', '--', ...paths.map(literal)]))
    .filter((entry) => entry.startsWith(LINK_MODE))
    .map((entry) => ({ place: entry.slice(entry.indexOf('\t') + 1), commit: entry.split(' ')[1] ?? '' }));
}

/** A fresh clone's tags, and the commit that it was given, came from its remote though they may be on no branch there. */
async function noteCloned(worktree: Worktree, place: string, { withHead }: { withHead: boolean }): Promise<void> {
  for (const inner of await submodulesOf(worktree)) {
    if (!isAmong([place], inner.place)) continue;
    await fetchCommit(inner.path, '.', '+refs/tags/*:refs/remotes/as-cloned/tags/*');
    if (withHead) await setRef(inner.path, 'refs/remotes/as-cloned/pinned', 'HEAD');
  }
}

async function update(worktree: Worktree, place: string, commit: string, flags: string[]): Promise<void> {
  const { path, repo, supervision } = worktree;
  const isCloned = (): boolean => existsSync(join(path, place, '.git'));
  const isNew = !isCloned() && !existsSync(join(worktree.gitDir, 'modules', place));
  const args = ['submodule', 'update', ...flags, '--', literal(place)];
  // Local addresses are allowed only for submodules that the user has initialised, and so accepted, already.
  await runGit(path, args, { config: ['protocol.file.allow=always'], expect: 'any', supervision });
  const initialise = args.toSpliced(2, 0, '--init', '--recursive');
  const result = await runGit(path, initialise, { expect: 'any', supervision });
  if (isNew && isCloned()) await noteCloned(worktree, place, { withHead: result.code === 0 });
  if (result.code === 0) return;
  // A commit that was never pushed is in the task's checkpoints.
  if (!isCloned() || !(await fetchCommit(join(path, place), repo, commit))) throw new GitError(initialise, result);
  await git(path, initialise, { supervision });
}

/** Brings submodules to the commits that the index names. One with work of its own is left, unless that is `saved`. */
export async function updateSubmodules(worktree: Worktree, { saved = false } = {}): Promise<void> {
  const { paths, isReadable } = await readSubmodules(worktree.path);
  if (paths.length === 0 || !isReadable) return;
  const inners = await submodulesOf(worktree);
  for (const { place, commit } of await wantedCommits(worktree.path, paths)) {
    const inner = inners.find((each) => each.place === place && isCheckedOut(each));
    const isBusy = !saved && inner && ((await hasEdits(inner, 'no')) || (await isUnpushed(inner, 'HEAD')));
    if (!isBusy) await update(worktree, place, commit, saved ? ['--force'] : []);
  }
}

/** The submodules that `to` has at another commit than `from`. */
export async function movedSubmodules(
  cwd: string,
  from: string,
  to: string,
): Promise<{ place: string; commit: string }[]> {
  const fields = fieldsOf(await git(cwd, ['diff-tree', '-r', '-z', '--raw', '--ignore-submodules=none', from, to]));
  return fields.flatMap((field, index) => {
    const [, mode, , commit = ''] = field.split(' ');
    return index % 2 === 0 && mode === LINK_MODE ? [{ place: fields[index + 1] ?? '', commit }] : [];
  });
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@shared/refusal';
import { isAmong } from '../support/files';
import { OWN_REFS, resolveRef, setRef } from './refs';
import { fieldsOf, git, GitError, literal, outputOf, runGit, succeeds } from './run';
import { LINK_MODE, readSubmodules } from './staging';
import { changedEntries } from './tree';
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
  // A commit that was never pushed is in the task's checkpoints. Git takes it only if a ref holds it.
  if (!isCloned() || !(await fetchCommit(join(path, place), repo, `+${commit}:${OWN_REFS}wanted`)))
    throw new GitError(initialise, result);
  await git(path, initialise, { supervision });
}

/** Whether the user's checkout has a submodule there, from the same address. Git would fetch any with the user's keys. */
async function isUsersOwn({ path, repo }: Worktree, place: string): Promise<boolean> {
  const read = async (cwd: string): Promise<string[]> =>
    fieldsOf(await git(cwd, ['config', '--file=.gitmodules', '--list', '-z'], { expect: 'any' }));
  const [own, users] = await Promise.all([read(path), read(repo)]);
  const names = own.filter((entry) => entry.endsWith(`.path\n${place}`)).map((entry) => entry.split('.path\n')[0]);
  return own.every((entry) => users.includes(entry) || !names.some((name) => entry.startsWith(`${name}.url\n`)));
}

/** Brings submodules to the commits that the index names. One with work of its own is left, unless that is `saved`.
 * Returns those that were left because a sandbox has given them their address. */
export async function updateSubmodules(worktree: Worktree, { saved = false } = {}): Promise<string[]> {
  const { paths, isReadable } = await readSubmodules(worktree.path);
  if (paths.length === 0 || !isReadable) return [];
  const unagreed: string[] = [];
  const inners = await submodulesOf(worktree);
  for (const { place, commit } of await wantedCommits(worktree.path, paths)) {
    const inner = inners.find((each) => each.place === place && isCheckedOut(each));
    const isBusy = !saved && inner && ((await hasEdits(inner, 'no')) || (await isUnpushed(inner, 'HEAD')));
    const isAgreed = !worktree.supervision.runner.isSandbox || (await isUsersOwn(worktree, place));
    if (!isAgreed) unagreed.push(place);
    else if (!isBusy) await update(worktree, place, commit, saved ? ['--force'] : []);
  }
  return unagreed;
}

/** The submodules that `to` has at another commit than `from`. */
export async function movedSubmodules(
  cwd: string,
  from: string,
  to: string,
): Promise<{ place: string; commit: string }[]> {
  const links = (await changedEntries(cwd, from, to)).filter(({ mode }) => mode === LINK_MODE);
  return links.map(({ path, id }) => ({ place: path, commit: id }));
}

/**
 * After a merge, brings the submodules that it has moved since `before` to their new commits, with any edits in them.
 * Left where they are, the next commit would move them back.
 */
export async function followMerge(worktree: Worktree, before: string): Promise<void> {
  for (const { place, path, supervision } of await submodulesOf(worktree)) {
    const wanted = await resolveRef(worktree.path, `:0:${place}`);
    if (!wanted || wanted === (await resolveRef(worktree.path, `${before}:${place}`))) continue;
    const has = async (): Promise<boolean> => (await resolveRef(path, `${wanted}^{commit}`)) !== null;
    if (!(await has()) && !(await fetchCommit(path, worktree.repo, wanted)))
      for (const what of [[], [wanted]])
        if (!(await has())) await runGit(path, ['fetch', '--quiet', 'origin', ...what], { expect: 'any', supervision });
    const result = await runGit(path, ['checkout', '--quiet', '--detach', wanted], { expect: 'any', supervision });
    if (result.code !== 0)
      throw new Refusal(`The submodule ${place} could not be moved to its newer commit.\n${outputOf(result)}`);
  }
}

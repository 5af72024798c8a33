import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dependencyFolderOf } from '../formats/generated';
import { userEnvironment } from '../runners/environment';
import { hiddenIn, hide } from './hidden';
import { fieldsOf, git, runGit, type GitOptions, type GitResult } from './run';
import { withScratchIndex } from './scratch-index';
import type { Worktree } from './worktree';

interface Listing {
  tracked: { path: string; isLink: boolean; isOverlooked: boolean }[];
  /** A repository inside the worktree is one entry, which ends in a slash. */
  untracked: string[];
}

export const LINK_MODE = '160000';

/** Entries are `? PATH`, or `TAG MODE HASH STAGE<tab>PATH`. `S` or a small letter tags a file that git overlooks. */
async function list({ path }: Worktree, options: GitOptions): Promise<Listing> {
  const listing: Listing = { tracked: [], untracked: [] };
  const args = ['ls-files', '-z', '-v', '--stage', '--others', '--exclude-standard'];
  for (const entry of fieldsOf(await git(path, args, options))) {
    if (entry.startsWith('?')) listing.untracked.push(entry.slice(2));
    else
      listing.tracked.push({
        path: entry.slice(entry.indexOf('\t') + 1),
        isLink: entry.startsWith(LINK_MODE, 2),
        isOverlooked: /^[Sa-z]/.test(entry),
      });
  }
  return listing;
}

/** The paths that `.gitmodules` names. */
export async function submodulePaths(cwd: string): Promise<string[]> {
  if (!existsSync(join(cwd, '.gitmodules'))) return [];
  const args = ['config', '--file=.gitmodules', '-z', '--get-regexp', String.raw`^submodule\..*\.path$`];
  return fieldsOf(await git(cwd, args, { expect: [1] })).map((entry) => entry.slice(entry.indexOf('\n') + 1));
}

/** Those that the repository tracks on purpose are part of the work. */
function strayDependencies({ tracked, untracked }: Listing): string[] {
  const folders = new Set(untracked.flatMap((file) => dependencyFolderOf(file) ?? []));
  return [...folders].filter((folder) => !tracked.some(({ path }) => path.startsWith(`${folder}/`)));
}

/** Repositories inside the worktree that are no submodules. Git would commit a link to each, and none of its files. */
async function strayRepositories({ path: cwd }: Worktree, { tracked, untracked }: Listing): Promise<string[]> {
  const found = [
    ...untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1)),
    ...tracked.filter(({ isLink, path }) => isLink && existsSync(join(cwd, path, '.git'))).map(({ path }) => path),
  ];
  const submodules = found.length > 0 ? await submodulePaths(cwd) : [];
  return found.filter((path) => !submodules.includes(path));
}

/** Git treats a folder as an ordinary one once the index has a file in it. The next `add` drops that file again. */
async function openUp({ path }: Worktree, folders: string[], options: GitOptions): Promise<void> {
  const blob = await git(path, ['hash-object', '-w', '--stdin'], { input: '\n' });
  const input = folders.map((folder) => `100644 ${blob}\t${folder}/.ralphboard-placeholder\0`).join('');
  await git(path, ['update-index', '--add', '--replace', '-z', '--index-info'], { ...options, input });
}

/** Opens up the repositories inside the worktree, in which more may come to light, and lists what is then there. */
async function prepare(worktree: Worktree, options: GitOptions, opened: string[] = []): Promise<Listing> {
  const listing = await list(worktree, options);
  const strays = await strayRepositories(worktree, listing);
  const repositories = strays.filter((path) => !opened.includes(path) && !dependencyFolderOf(`${path}/`));
  if (repositories.length === 0) return listing;
  await openUp(worktree, repositories, options);
  return prepare(worktree, options, [...opened, ...repositories]);
}

const ADD_ALL = ['add', '--all', '--sparse'];

/** Stages all the work, and hides dependency folders that nobody has ignored. The caller judges the exit code. */
export async function stageAll(worktree: Worktree, options: GitOptions): Promise<GitResult> {
  await hide(worktree, strayDependencies(await prepare(worktree, options)), await userEnvironment());
  return runGit(worktree.path, ADD_ALL, { ...options, expect: 'any' });
}

async function stopOverlooking(worktree: Worktree, { tracked }: Listing, options: GitOptions): Promise<void> {
  const hidden = hiddenIn(worktree).tracked;
  const files = tracked
    .filter(({ isOverlooked, path }) => isOverlooked && !hidden.includes(path) && existsSync(join(worktree.path, path)))
    .map(({ path }) => path);
  if (files.length === 0) return;
  for (const flag of ['--no-assume-unchanged', '--no-skip-worktree'])
    await git(worktree.path, ['update-index', flag, '-z', '--stdin'], { ...options, input: files.join('\0') });
}

export interface TreeOptions {
  /** A hidden file to take in too: the plan. */
  withFile?: string | null | undefined;
  /** The index holds everything already. */
  staged?: boolean;
  /** The files are about to go. Edits that git was told to overlook count, and one that cannot be read is an error. */
  isLastChance?: boolean;
}

/** The tree of the worktree as it stands, untracked files included and hidden ones left out. */
export function workingTree(worktree: Worktree, { withFile, staged, isLastChance }: TreeOptions = {}): Promise<string> {
  const { path } = worktree;
  return withScratchIndex(worktree, async (scratch) => {
    // A rule about line ends is for commits, and must not keep a file from being saved.
    const options = { ...scratch, config: [...(scratch.config ?? []), 'core.safecrlf=false'] };
    if (!staged) {
      const listing = await prepare(worktree, options);
      if (isLastChance) await stopOverlooking(worktree, listing, options);
      const input = ['.', ...strayDependencies(listing).map((folder) => `:(exclude,literal)${folder}`)].join('\0');
      const args = [...ADD_ALL, '--ignore-errors', '--pathspec-from-file=-', '--pathspec-file-nul'];
      await git(path, args, { ...options, input, expect: isLastChance ? [] : 'any' });
    }
    if (withFile && existsSync(join(path, withFile))) {
      const isTracked = hiddenIn(worktree).tracked.includes(withFile);
      if (isTracked) await git(path, ['update-index', '--no-skip-worktree', '--', withFile], options);
      await git(path, ['update-index', '--add', '--', withFile], options);
    }
    return git(path, ['write-tree'], options);
  });
}

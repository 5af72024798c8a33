// Git reads the settings of a repository inside a worktree, even for `git add` in the outer one, and runs what they name.
import { existsSync } from 'node:fs';
import { lstat, realpath, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { expecting } from '../support/errors';
import { isInside, put, removeTree, UNRESOLVED } from '../support/files';
import { findUnder } from '../support/walk';
import { isNamed } from './loose-files';
import { fieldsOf, git } from './run';
import { linkedGitDir, type Worktree } from './worktree';

const DOT_GIT = Buffer.from('.git');
const LINK_BYTES = 4096;

const HARMLESS =
  /^(?:core\.(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol|sparsecheckout\w*)|extensions\.(?:objectformat|refstorage)|user\.(?:name|email)|remote\..+\.(?:url|fetch|tagopt)|branch\..+\.(?:remote|merge)|submodule\..+\.(?:url|active))$/;

function asSetting(entry: string): string {
  const [, section, subsection, name, value = 'true'] =
    /^([^.]+)\.(?:(.+)\.)?([^.\n]+)(?:\n([^]*))?$/.exec(entry) ?? [];
  return `[${section}${subsection ? ` ${JSON.stringify(subsection)}` : ''}]\n\t${name} = ${JSON.stringify(value)}\n`;
}

/** Leaves a git folder only harmless settings. All that it had are kept beside them. */
async function sanitise(gitDir: string, { repo }: Worktree): Promise<void> {
  if (!(await lstat(gitDir)).isDirectory()) return;
  await removeTree(join(gitDir, 'commondir'));
  const file = join(gitDir, 'config');
  const found = await lstat(file).catch(expecting(['ENOENT', 'ENOTDIR'], null));
  if (!found) return;
  const listing = found.isFile()
    ? await git(repo, ['config', `--file=${file}`, '--list', '-z'], { expect: 'any' })
    : '';
  const entries = fieldsOf(listing);
  const harmless = entries.filter((entry) => HARMLESS.test(entry.split('\n')[0] ?? ''));
  if (entries.length > 0 && harmless.length === entries.length) return;
  await removeTree(`${file}.sandboxed`);
  await rename(file, `${file}.sandboxed`);
  await put(file, harmless.map(asSetting).join(''));
}

/** The git folder that a `.git` names, if it is a file. */
async function targetOf(link: string): Promise<string | null> {
  const found = await lstat(link).catch(expecting(['ENOENT'], null));
  return found?.isFile() && found.size <= LINK_BYTES ? linkedGitDir(dirname(link)) : null;
}

/** A submodule that was cloned in the sandbox has its git folder in the private one, and would lose it with that. */
async function moveIn(link: string, ownGitDir: string, privateGit: string): Promise<void> {
  const named = await targetOf(link);
  if (!named || !isInside(join(ownGitDir, 'modules'), named) || existsSync(named)) return;
  const source = join(await realpath(privateGit), relative(ownGitDir, named));
  if ((await realpath(source).catch(expecting(UNRESOLVED, null))) !== source) return;
  await rm(link);
  await rename(source, link);
  for (const pipe of await findUnder(link, (entry) => entry.isFIFO())) await rm(pipe);
}

/** Deals with one `.git` inside a worktree. Returns whether it was that of a further worktree, which is now only files. */
async function secure(path: string, worktree: Worktree, top: string, ownGitDir: string): Promise<boolean> {
  const found = await lstat(path).catch(expecting(['ENOENT'], null));
  if (!found) return false;
  const named = await targetOf(path);
  const gitDir = found.isDirectory() ? path : named && (await realpath(named).catch(expecting(UNRESOLVED, null)));
  if (gitDir && isInside(top, gitDir)) await sanitise(gitDir, worktree);
  else if (!gitDir || !isInside(join(ownGitDir, 'modules'), gitDir)) await rm(path);
  return named !== null && isInside(join(ownGitDir, 'worktrees'), named);
}

/** Makes a worktree safe for git to look at, once nothing in its sandbox is alive. Returns its further worktrees. */
export async function sanitiseWorktree(worktree: Worktree, privateGit: string | undefined): Promise<string[]> {
  const [top, ownGitDir] = await Promise.all([realpath(worktree.path), realpath(worktree.gitDir)]);
  const suspects = await findUnder(top, (entry) => entry.isFIFO() || entry.name.equals(DOT_GIT));
  const further: string[] = [];
  for (const bytes of suspects) {
    const path = bytes.toString();
    // Whatever reads a pipe that nobody writes to waits for ever.
    if (basename(path) !== '.git') await rm(bytes, { force: true });
    else if (!isNamed(path)) await rename(bytes, Buffer.concat([bytes, Buffer.from('.sandboxed')]));
  }
  const nested = suspects.map(String).filter((path) => basename(path) === '.git' && dirname(path) !== top);
  // The deepest go first, since a submodule's git folder has those of its own submodules.
  if (privateGit && existsSync(privateGit))
    for (const path of nested.toReversed()) await moveIn(path, ownGitDir, privateGit);
  for (const path of nested)
    if (await secure(path, worktree, top, ownGitDir)) further.push(relative(top, dirname(path)));
  return further;
}

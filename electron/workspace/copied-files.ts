import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { LIMITS } from '@shared/limits';
import { aboutUnmatched } from '@shared/reports';
import { count } from '@shared/text';
import { dependencyFolderOf } from '../formats/generated';
import { hide } from '../git/hidden';
import { fieldsOf, git, literal } from '../git/run';
import type { Worktree } from '../git/worktree';
import { userEnvironment } from '../runners/environment';
import type { TaskContext } from '../state/services';
import { Halt } from '../support/errors';
import { readText } from '../support/files';
import { tell, withdraw } from '../state/notices';
import { cutLinksOut } from './links';
import { setupRecord, updateSetupRecord } from './setup-record';

const INCLUDE_FILE = '.worktreeinclude';

/** The lines of the repository's `.worktreeinclude`, which read like those of a `.gitignore`. */
export async function includedPatterns(repo: string): Promise<string[]> {
  const lines = (await readText(join(repo, INCLUDE_FILE)))?.split(/\r\n?|\n/) ?? [];
  return lines.map((line) => line.trim()).filter((line) => line !== '' && !line.startsWith('#'));
}

const listFiles = async (repo: string, ...args: string[]): Promise<string[]> =>
  fieldsOf(await git(repo, ['ls-files', '-z', ...args])).map((path) => path.replace(/\/$/, ''));

/** Packages come with files of every name, so a pattern does not reach into them. */
const matching = async (repo: string, ...args: string[]): Promise<string[]> =>
  (await listFiles(repo, '--others', ...args)).filter((file) => !dependencyFolderOf(file));

/** The untracked paths that one entry of the setting stands for. Tracked files are in a worktree anyway. */
async function pathsFor(repo: string, entry: string): Promise<{ paths: string[]; isMatched: boolean }> {
  const name = posix.normalize(entry.trim().replaceAll('\\', '/')).replace(/\/$/, '');
  const isThere = existsSync(join(repo, name));
  if (!isThere && /[*?[]/.test(name)) {
    const paths = await matching(repo, '--', `:(glob)${name}`, `:(glob)${name}/**`);
    return { paths, isMatched: paths.length > 0 };
  }
  const isTracked = (await listFiles(repo, '--', literal(name))).length > 0;
  const paths = isTracked ? await listFiles(repo, '--others', '--directory', '--', literal(name)) : [name];
  return { paths, isMatched: isThere };
}

export async function findFilesToCopy(
  repo: string,
  entries: string[],
): Promise<{ paths: string[]; unmatched: string[] }> {
  const found = await Promise.all(entries.map((entry) => pathsFor(repo, entry)));
  const patterns = (await includedPatterns(repo)).map((pattern) => `--exclude=${pattern}`);
  const included = patterns.length > 0 ? await matching(repo, '--ignored', ...patterns) : [];
  return {
    paths: [...new Set([...found.flatMap(({ paths }) => paths), ...included])],
    unmatched: entries.filter((_, index) => !found[index]?.isMatched),
  };
}

/** Copies the user's untracked files, such as `.env`, into a worktree, where they are hidden first. */
export async function copyFiles(context: TaskContext, worktree: Worktree): Promise<void> {
  const { project, settings } = context;
  const { paths, unmatched } = await findFilesToCopy(project.path, settings.copyFiles);
  if (paths.length > LIMITS.copiedFiles) {
    const message = `The files to copy and ${INCLUDE_FILE} match ${count(paths.length, 'file')}, and the limit is ${LIMITS.copiedFiles}. Narrow the patterns, or name a whole folder under "Files to copy".`;
    throw new Halt({ reason: 'setup', message });
  }
  await hide(worktree, paths, await userEnvironment());
  const present = paths.filter((path) => existsSync(join(project.path, path)));
  await updateSetupRecord(worktree, { copied: [...new Set([...(setupRecord(worktree).copied ?? []), ...present])] });
  if (worktree.supervision.runner.isSandbox) await cutLinksOut(worktree, present);
  for (const path of present)
    await cp(join(project.path, path), join(worktree.path, path), { recursive: true, force: false, dereference: true });

  const message = aboutUnmatched(unmatched);
  await (unmatched.length > 0 ? tell(context, { kind: 'not-copied', message }) : withdraw(context, 'not-copied'));
}

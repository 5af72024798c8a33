import { rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Env } from '../runners/environment';
import { put, readBytes, readIfPresent } from '../support/files';
import { fieldsOf, git, literal, runGit, type GitOptions } from './run';
import { scopedConfig } from './scoped-config';
import { uncancellable, type Worktree } from './worktree';

/**
 * Files that must stay out of the branch's commits, even when an agent runs `git add -A`. A repository's
 * `info/exclude` is shared with the user's checkout, so each worktree gets an exclude file of its own.
 */
export interface Hidden {
  paths: string[];
  /** Those of their files that the repository tracks. Git is told to ignore changes to these. */
  tracked: string[];
}

const excludeFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.exclude');
const configFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.config');
const listFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.hidden');

export const hiddenIn = (worktree: Worktree): Hidden =>
  JSON.parse(readIfPresent(listFile(worktree)) ?? '{"paths":[],"tracked":[]}');

/** Options for the app's own commands on a worktree's files: they ignore the hidden ones, and are supervised. */
export const optionsFor = (worktree: Worktree): GitOptions => ({
  config: [`core.excludesFile=${excludeFile(worktree)}`],
  supervision: worktree.supervision,
});

/** Variables under which an agent's git commands ignore the hidden files. */
export const hiddenFilesEnv = (worktree: Worktree, env: Env): Env =>
  scopedConfig(worktree.gitDir, configFile(worktree), env);

const setSkipped = (
  worktree: Worktree,
  files: string[],
  flag: '--skip-worktree' | '--no-skip-worktree',
): Promise<unknown> =>
  runGit(worktree.path, ['update-index', flag, '-z', '--stdin'], { input: files.join('\0'), expect: 'any' });

const trackedAmong = async ({ path }: Worktree, paths: string[]): Promise<string[]> =>
  fieldsOf(await git(path, ['ls-files', '-z', '--', ...paths.map(literal)]));

/** Hides these paths, besides those that are hidden already. */
export async function hide(worktree: Worktree, more: string[], env: Env): Promise<void> {
  const before = hiddenIn(worktree);
  if (more.every((path) => before.paths.includes(path))) return;
  const paths = [...new Set([...before.paths, ...more])];
  const [tracked, configured] = await Promise.all([
    trackedAmong(worktree, paths),
    git(worktree.path, ['config', '--type=path', '--get', 'core.excludesFile'], { expect: [1] }),
  ]);
  const usersOwn = readIfPresent(
    configured || join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore'),
  );
  const patterns = paths.map((path) => `/${path.replace(/[\\*?[\] ]/g, '\\$&')}`);
  await Promise.all([
    writeFile(excludeFile(worktree), [usersOwn ?? '', ...patterns, ''].join('\n')),
    writeFile(configFile(worktree), `[core]\n\texcludesFile = ${JSON.stringify(excludeFile(worktree))}\n`),
    tracked.length > 0 && setSkipped(worktree, tracked, '--skip-worktree'),
  ]);
  await writeFile(listFile(worktree), JSON.stringify({ paths, tracked } satisfies Hidden));
}

/** Moves the branch and the index to `commit`, and leaves the files as they are. */
export async function resetKeepingFiles(worktree: Worktree, commit: string): Promise<void> {
  await git(worktree.path, ['reset', '--quiet', '--no-refresh', commit]);
  // An entry that the reset replaces loses its mark.
  const { tracked } = hiddenIn(worktree);
  if (tracked.length > 0) await setSkipped(worktree, tracked, '--skip-worktree');
}

/**
 * Git will not merge or reset over changes that it has been told to ignore. So hidden files that are tracked are put
 * back as committed while `work` runs, and restored afterwards. `work` gets options that cannot be cancelled.
 */
export async function withHiddenLifted<T>(worktree: Worktree, work: (options: GitOptions) => Promise<T>): Promise<T> {
  const options = optionsFor(uncancellable(worktree));
  const { paths } = hiddenIn(worktree);
  const before = paths.length > 0 ? await trackedAmong(worktree, paths) : [];
  const contents = await Promise.all(before.map((file) => readBytes(join(worktree.path, file))));
  if (before.length > 0) {
    await setSkipped(worktree, before, '--no-skip-worktree');
    await git(worktree.path, ['checkout', '--quiet', '--', ...before.map(literal)], { ...options, expect: 'any' });
  }
  try {
    return await work(options);
  } finally {
    const tracked = paths.length > 0 ? await trackedAmong(worktree, paths) : [];
    if (tracked.length > 0) await setSkipped(worktree, tracked, '--skip-worktree');
    for (const [index, file] of before.entries()) {
      const content = contents[index];
      await (content ? put(join(worktree.path, file), content) : rm(join(worktree.path, file), { force: true }));
    }
    await writeFile(listFile(worktree), JSON.stringify({ paths, tracked } satisfies Hidden));
  }
}

import { rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Env } from '../runners/environment';
import { put, readBytes, readIfPresent, readRecord, writeRecord } from '../support/files';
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
  paths.length === 0 ? [] : fieldsOf(await git(path, ['ls-files', '-z', '--', ...paths.map(literal)]));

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
  await writeRecord(listFile(worktree), { paths, tracked } satisfies Hidden);
}

/** For when the index has changed under the hidden files. */
async function markTracked(worktree: Worktree): Promise<void> {
  const { paths } = hiddenIn(worktree);
  const tracked = await trackedAmong(worktree, paths);
  if (tracked.length > 0) await setSkipped(worktree, tracked, '--skip-worktree');
  await writeRecord(listFile(worktree), { paths, tracked } satisfies Hidden);
}

/** Moves the branch and the index to `commit`, and leaves the files as they are. */
export async function resetKeepingFiles(worktree: Worktree, commit: string): Promise<void> {
  await git(worktree.path, ['reset', '--quiet', '--no-refresh', commit]);
  // An entry that the reset replaces loses its mark.
  await markTracked(worktree);
}

/** The content of each tracked hidden file, in base64, for as long as the committed version stands in its place. */
const liftedSchema = z.record(z.string(), z.string().nullable());
const liftedFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.lifted');

async function lift(worktree: Worktree, options: GitOptions): Promise<void> {
  const files = await trackedAmong(worktree, hiddenIn(worktree).paths);
  const contents: z.infer<typeof liftedSchema> = {};
  for (const file of files) contents[file] = (await readBytes(join(worktree.path, file)))?.toString('base64') ?? null;
  await writeRecord(liftedFile(worktree), contents);
  if (files.length === 0) return;
  await setSkipped(worktree, files, '--no-skip-worktree');
  await git(worktree.path, ['checkout', '--quiet', '--', ...files.map(literal)], { ...options, expect: 'any' });
}

/** Puts back the hidden files that were lifted, also if a crash came between. */
export async function restoreLifted(worktree: Worktree): Promise<void> {
  const contents = readRecord(liftedFile(worktree), liftedSchema);
  if (!contents) return;
  await markTracked(worktree);
  for (const [file, content] of Object.entries(contents)) {
    const path = join(worktree.path, file);
    await (content === null ? rm(path, { force: true }) : put(path, Buffer.from(content, 'base64')));
  }
  await rm(liftedFile(worktree));
}

/**
 * Git will not merge or reset over changes that it has been told to ignore. So hidden files that are tracked are put
 * back as committed while `work` runs, and restored afterwards. `work` gets options that cannot be cancelled.
 */
export async function withHiddenLifted<T>(worktree: Worktree, work: (options: GitOptions) => Promise<T>): Promise<T> {
  const options = optionsFor(uncancellable(worktree));
  await restoreLifted(worktree);
  await lift(worktree, options);
  try {
    return await work(options);
  } finally {
    await restoreLifted(worktree);
  }
}

/** Takes hidden files out of the index again, if somebody has staged them. */
export async function unstageHidden(worktree: Worktree): Promise<void> {
  const specs = hiddenIn(worktree).paths.map(literal);
  const args = ['diff-index', '--cached', '--name-only', '-z', '--diff-filter=A', 'HEAD', '--', ...specs];
  const input = specs.length > 0 ? await git(worktree.path, args) : '';
  if (input) await git(worktree.path, ['update-index', '--force-remove', '-z', '--stdin'], { input });
  await markTracked(worktree);
}

import { setTimeout as delay } from 'node:timers/promises';
import { simpleGit } from 'simple-git';
import { clipStart } from '@shared/text';
import { userEnvironment, type Env } from '../runners/environment';
import { launchQuickly } from '../runners/launcher';
import type { TreeRegistry } from '../runners/registry';
import { endTree, TREE_VARIABLE } from '../runners/tree';
import { newSecret } from '../support/ids';

/** Short, local commands that are run often. All others go through simple-git, which can time them out. */
const PLUMBING =
  /^(?:add|commit-tree|config|ls-files|merge-base|rev-list|rev-parse|update-index|update-ref|write-tree)$/;
const LOCK_RETRIES = 20;
const SILENCE_LIMIT_MS = 15 * 60_000;

export interface GitOptions {
  /** Exit codes besides 0 that the caller will deal with. `any` for all of them. */
  expect?: number[] | 'any';
  config?: string[];
  env?: Env;
  input?: string;
  signal?: AbortSignal;
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

export class GitError extends Error {
  constructor(args: string[], { stdout, stderr }: GitResult) {
    super(`git ${args[0]} failed: ${clipStart((stderr || stdout).trim(), 2000)}`);
  }
}

let registry: TreeRegistry | undefined;

/** Puts the hooks that git runs for a job on record, so that they end with the job, and with the app. */
export function recordHooksIn(trees: TreeRegistry): void {
  registry = trees;
}

async function stoppable(cwd: string, args: string[], options: GitOptions, signal: AbortSignal): Promise<GitResult> {
  const tree = { id: newSecret() };
  const end = (): Promise<void> => endTree(tree);
  const onAbort = (): void => void end().catch(() => undefined);
  registry?.record(tree);
  signal.addEventListener('abort', onAbort);
  try {
    return await once(cwd, args, { ...options, env: { ...options.env, [TREE_VARIABLE]: tree.id } });
  } catch (error) {
    await end();
    throw error;
  } finally {
    signal.removeEventListener('abort', onAbort);
    registry?.forget(tree);
  }
}

async function once(cwd: string, args: string[], options: GitOptions): Promise<GitResult> {
  const usual = { ...(await userEnvironment()), GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LANGUAGE: 'en' };
  const isPlumbing = PLUMBING.test(args[0] ?? '') && options.input === undefined && !options.signal;
  const configured = [...(options.config ?? []).flatMap((entry) => ['-c', entry]), ...args];
  const quick = isPlumbing && launchQuickly(cwd, { file: 'git', args: configured }, usual, options.env ?? {});
  if (quick) return quick;

  const env = { ...usual, ...options.env };
  let result: GitResult = { code: 0, stdout: '', stderr: '' };
  await simpleGit({
    baseDir: cwd,
    config: options.config ?? [],
    allowConfig: options.config?.map((entry) => entry.slice(0, entry.indexOf('='))),
    // The environment is the user's own: their identity, signing and SSH settings are meant to apply.
    allowEnvironment: Object.keys(env),
    // Refusing abbreviated options is done through a variable that the user's hooks would inherit.
    unsafe: { allowAbbreviatedOptions: true },
    abort: options.signal,
    timeout: { block: SILENCE_LIMIT_MS },
    // A hook's background child may hold the pipes open, but a busy machine must not cut output short.
    completion: { onClose: true, onExit: 5000 },
    input: () => options.input,
    errors(error, { exitCode, stdOut, stdErr }) {
      result = {
        code: exitCode ?? -1,
        stdout: Buffer.concat(stdOut).toString(),
        stderr: Buffer.concat(stdErr).toString(),
      };
      return error instanceof Error && 'plugin' in error ? error : undefined;
    },
  })
    .env(env)
    // simple-git waits 50 ms after any command that printed nothing. An empty chunk counts as printing.
    .outputHandler((_command, stdout) => stdout.once('end', () => stdout.emit('data', Buffer.alloc(0))))
    .raw(args);
  return result;
}

/** Runs git. An exit code that the caller does not expect throws, with git's own words. */
export async function runGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  for (let attempt = 1; ; attempt++) {
    const result = await (options.signal ? stoppable(cwd, args, options, options.signal) : once(cwd, args, options));
    const isLocked = result.code !== 0 && /\.lock': File exists/.test(result.stderr);
    if (isLocked && attempt < LOCK_RETRIES) await delay(attempt * 20);
    else if (result.code === 0 || options.expect === 'any' || options.expect?.includes(result.code)) return result;
    else throw new GitError(args, result);
  }
}

/** Runs git and returns its output without the final newline. */
export const git = async (cwd: string, args: string[], options?: GitOptions): Promise<string> =>
  (await runGit(cwd, args, options)).stdout.replace(/\r?\n$/, '');

export const succeeds = async (cwd: string, args: string[], options?: GitOptions): Promise<boolean> =>
  (await runGit(cwd, args, { ...options, expect: 'any' })).code === 0;

export const linesOf = (output: string): string[] => output.split('\n').filter(Boolean);

/** The fields of output that was asked for with `-z`. */
export const fieldsOf = (output: string): string[] => output.split('\0').filter(Boolean);

/** A path as a pathspec in which no character is special. */
export const literal = (path: string): string => `:(literal)${path}`;

export const outputOf = ({ stdout, stderr }: GitResult): string => clipStart(`${stdout}${stderr}`.trim(), 6000);

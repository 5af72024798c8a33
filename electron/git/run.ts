import { setTimeout as delay } from 'node:timers/promises';
import { GitPluginError, simpleGit } from 'simple-git';
import { formatDuration } from '@shared/duration';
import { Refusal } from '@shared/refusal';
import { MINUTE } from '@shared/settings';
import { clipStart } from '@shared/text';
import { userEnvironment, type Env } from '../runners/environment';
import type { Runner } from '../runners/types';
import { shieldAround, NO_HOOKS } from './shield';

const LOCK_RETRIES = 20;
export const SILENCE_LIMIT_MS = 15 * MINUTE;

/** For a command that may run the repository's hooks or filters, which have to end when it is ended. */
export interface Supervision {
  runner: Runner;
  taskId: string;
  signal?: AbortSignal | undefined;
  /** For each command. Any command is also ended after a long silence. */
  timeLimitMs?: number | undefined;
}

export interface GitOptions {
  /** Exit codes besides 0 that the caller will deal with. `any` for all of them. */
  expect?: number[] | 'any';
  config?: string[];
  /** Settings that the command writes. simple-git lets through only those that are named. */
  sets?: string[];
  env?: Env;
  input?: string;
  /** For output that is not text. */
  encoding?: 'base64';
  supervision?: Supervision | undefined;
  /** A command that is not supervised runs no hook, unless it has this. */
  withHooks?: boolean;
  /** The worktree whose files it deals with, if it runs elsewhere. */
  about?: string | undefined;
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** Git exited with a code that the caller did not expect. */
export class GitError extends Error {
  /** As Node would tag it. Git passes on the system's error only in words. */
  readonly code: 'ENOSPC' | undefined;

  constructor(args: string[], { stdout, stderr }: GitResult) {
    super(`git ${args[0]} failed: ${clipStart((stderr || stdout).trim(), 2000)}`);
    const isDiskFull = /^(?:fatal|error): .*(?:No space left on device|Disk quota exceeded)$/m.test(stderr);
    this.code = isDiskFull ? 'ENOSPC' : undefined;
  }
}

export class GitTimeout extends Refusal {
  constructor(args: string[], limitMs: number) {
    super(`git ${args[0]} was ended after ${formatDuration(limitMs)}. A hook or a filter may have been hanging.`);
  }
}

async function spawnGit(cwd: string, args: string[], options: GitOptions, signal?: AbortSignal): Promise<GitResult> {
  const fixed = { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LANGUAGE: 'en' };
  const env = { ...(await userEnvironment()), ...fixed, ...options.env };
  let result: GitResult = { code: 0, stdout: '', stderr: '' };
  const shield = shieldAround(options.about ?? cwd) ?? (options.supervision || options.withHooks ? [] : NO_HOOKS);
  const config = [...(options.config ?? []), ...shield];
  const client = simpleGit({
    baseDir: cwd,
    config,
    allowConfig: [...config.map((entry) => entry.slice(0, entry.indexOf('='))), ...(options.sets ?? [])],
    // The environment is the user's own: their identity, signing and SSH settings are meant to apply.
    allowEnvironment: Object.keys(env),
    // Refusing abbreviated options is done through a variable that the user's hooks would inherit.
    unsafe: { allowAbbreviatedOptions: true },
    abort: signal,
    timeout: { block: SILENCE_LIMIT_MS },
    // A hook's background child may hold the pipes open, but a busy machine must not cut output short.
    completion: { onClose: true, onExit: 5000 },
    // Given an empty string, simple-git would leave stdin open.
    input: () => (options.input === undefined ? undefined : Buffer.from(options.input)),
    errors(error, { exitCode, stdOut, stdErr }) {
      result = {
        code: exitCode ?? -1,
        stdout: Buffer.concat(stdOut).toString(options.encoding),
        stderr: Buffer.concat(stdErr).toString(),
      };
      // Exit codes are judged by the caller. Only simple-git's own refusals, aborts and time limits are thrown.
      if (!(error instanceof GitPluginError)) return undefined;
      return error.plugin === 'timeout' ? new GitTimeout(args, SILENCE_LIMIT_MS) : error;
    },
  });
  await client
    .env(env)
    // simple-git waits 50 ms after any command that printed nothing. An empty chunk counts as printing.
    .outputHandler((_command, stdout) => stdout.once('end', () => stdout.emit('data', Buffer.alloc(0))))
    .raw(args);
  return result;
}

async function runOnce(cwd: string, args: string[], options: GitOptions): Promise<GitResult> {
  if (!options.supervision) return spawnGit(cwd, args, options);
  const { runner, taskId, signal: cancel, timeLimitMs } = options.supervision;
  const deadline = new AbortController();
  const timer = timeLimitMs && setTimeout(() => deadline.abort(new GitTimeout(args, timeLimitMs)), timeLimitMs);
  const signal = cancel ? AbortSignal.any([cancel, deadline.signal]) : deadline.signal;
  try {
    return await runner.track(taskId, signal, (marker) =>
      spawnGit(cwd, args, { ...options, env: { ...options.env, ...marker } }, signal),
    );
  } finally {
    clearTimeout(timer);
  }
}

/** The one way in which git is run. An exit code that the caller does not expect throws, with git's own words. */
export async function runGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  for (let attempt = 1; ; attempt++) {
    const result = await runOnce(cwd, args, options);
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

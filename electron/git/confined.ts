import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { plainText } from '@shared/escapes';
import { userEnvironment } from '../runners/environment';
import { SandboxFolder } from '../runners/sandbox/folder';
import { GitTimeout, SILENCE_LIMIT_MS, type GitOptions, type GitResult } from './run';
import type { Worktree } from './worktree';

/** Runs git inside the worktree's sandbox, as an agent would. It is for the commands whose hooks have to run. */
export async function runConfinedGit(worktree: Worktree, args: string[], options: GitOptions): Promise<GitResult> {
  const { runner, taskId, signal, timeLimitMs = SILENCE_LIMIT_MS } = worktree.supervision;
  const folder = new SandboxFolder(worktree.path).path;
  const [input, log] = [join(folder, 'git.input'), join(folder, 'git.log')];
  await runner.adopt(worktree.path);
  await Promise.all([writeFile(input, options.input ?? ''), rm(log, { force: true })]);
  signal?.throwIfAborted();
  const settings = (options.config ?? []).flatMap((entry) => ['-c', entry]);
  const running = await runner.start({
    program: { file: 'git', args: [...settings, ...args] },
    env: { ...(await userEnvironment()), ...options.env, GIT_PAGER: 'cat', LANGUAGE: 'en' },
    ...{ taskId, cwd: worktree.path, input, log, onOutput: () => undefined },
  });
  const ending = AbortSignal.any([AbortSignal.timeout(timeLimitMs), ...(signal ? [signal] : [])]);
  const stop = (): void => void running.stop();
  if (ending.aborted) stop();
  ending.addEventListener('abort', stop);
  const { exitCode, tail } = await running.ended.finally(() => ending.removeEventListener('abort', stop));
  signal?.throwIfAborted();
  if (ending.aborted && exitCode !== 0) throw new GitTimeout(args, timeLimitMs);
  return { code: exitCode, stdout: plainText(tail).replaceAll('\r\n', '\n'), stderr: '' };
}

import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable } from 'node:stream';
import { newSecret } from '../support/ids';
import type { Env } from './environment';
import { ExitMark } from './exit-mark';
import type { Output } from './executable';
import type { Program } from './platforms/types';

const IDLE_MS = 10_000;

/** Reads a folder, variables and a command, one word a line. The words are only ever data, never shell text. */
const LOOP = `while IFS= read -r folder; do (
  while IFS= read -r word && [ "$word" != "$0" ]; do export "$word"; done
  while IFS= read -r word && [ "$word" != "$0" ]; do set -- "$@" "$word"; done
  cd "$folder" && exec "$@" </dev/null
); printf '%s%s;' "$0" $?; printf '%s0;' "$0" >&2; done`;

/**
 * Forking a process as large as Electron's blocks it for about 10 ms, and a checkpoint takes a dozen git commands.
 * A small shell that stays around for a while forks them instead.
 */
class Launcher {
  private readonly mark = `@@${newSecret()}:`;
  private readonly shell: ChildProcessWithoutNullStreams;
  private readonly exits = new Set<(error: Error) => void>();
  private timer: NodeJS.Timeout | undefined;

  constructor(env: Env) {
    this.shell = spawn('/bin/sh', ['-c', LOOP, this.mark], { env, cwd: '/' });
    const gone = (error: unknown): void => {
      idle.delete(this);
      this.exits.forEach((fail) => fail(error instanceof Error ? error : new Error('A helper shell was ended.')));
    };
    this.shell.on('exit', gone).on('error', gone).stdin.on('error', gone);
  }

  async run(cwd: string, variables: string[], { file, args }: Program): Promise<Output> {
    clearTimeout(this.timer);
    idle.delete(this);
    this.shell.stdin.write([cwd, ...variables, this.mark, file, ...args, this.mark, ''].join('\n'));
    const [out, err] = await Promise.all([this.read(this.shell.stdout), this.read(this.shell.stderr)]);
    idle.add(this);
    this.timer = setTimeout(() => idle.delete(this) && this.shell.stdin.end(), IDLE_MS);
    return { code: out.code, stdout: out.text, stderr: err.text };
  }

  private read(stream: Readable): Promise<{ code: number; text: string }> {
    return new Promise((resolve, reject) => {
      const [mark, parts] = [new ExitMark(this.mark), [] as Buffer[]];
      const onData = (chunk: Buffer): void => {
        const { output, exitCode } = mark.push(chunk);
        parts.push(output);
        if (exitCode === undefined) return;
        stream.off('data', onData);
        this.exits.delete(reject);
        resolve({ code: exitCode, text: Buffer.concat(parts).toString() });
      };
      this.exits.add(reject);
      stream.on('data', onData);
    });
  }
}

const idle = new Set<Launcher>();

/**
 * Runs a short command that reads no input and leaves nothing running. `env` is the same for every call, and `extra`
 * is for this one. Null where it cannot be done this way: on Windows, or if a word spans lines.
 */
export function launchQuickly(cwd: string, program: Program, env: Env, extra: Env): Promise<Output> | null {
  const variables = Object.entries(extra).map(([name, value]) => `${name}=${value}`);
  if (process.platform === 'win32' || [cwd, ...variables, ...program.args].some((word) => /[\n\0]/.test(word)))
    return null;
  const [launcher = new Launcher(env)] = idle;
  return launcher.run(cwd, variables, program);
}

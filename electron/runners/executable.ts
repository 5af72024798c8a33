import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { userEnvironment, type Env } from './environment';
import { platform } from './platforms/current';

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The one resolver for detecting programs and for launching them. */
export function findExecutable(name: string, env: Env): string | null {
  const places = isAbsolute(name)
    ? [name]
    : (env.PATH ?? '')
        .split(delimiter)
        .filter(isAbsolute)
        .map((folder) => join(folder, name));
  return places.flatMap((path) => platform.executableNames(path, env)).find(isExecutable) ?? null;
}

export interface Output {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs a short command to its end. A program that cannot start gives code -1. */
export async function capture(
  file: string,
  args: string[],
  { cwd, input, timeoutMs = 60_000 }: { cwd?: string; input?: string; timeoutMs?: number } = {},
): Promise<Output> {
  const env = await userEnvironment();
  const program = platform.direct({ file, args });
  return new Promise((resolve) => {
    const options = { cwd, env, timeout: timeoutMs, maxBuffer: 256_000_000, windowsHide: true };
    const child = execFile(program.file, program.args, options, (error, stdout, stderr) => {
      const code = !error ? 0 : typeof error.code === 'number' ? error.code : -1;
      resolve({ code, stdout, stderr: stderr || (code === -1 ? (error?.message ?? '') : '') });
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}

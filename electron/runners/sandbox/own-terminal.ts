import type { Program } from '../platforms/types';

const RESIZE_EVERY_MS = 200;

/**
 * Runs a program that a person works in, from inside a sandbox. A sandbox is cut off from the terminal outside, so
 * Ctrl+C and a change of size would not reach the program. It gets a terminal of its own, and all is passed between the two.
 */
export async function runInOwnTerminal({ file, args }: Program, env: NodeJS.ProcessEnv): Promise<number> {
  const { spawn } = await import('node-pty');
  const { stdin, stdout } = process;
  const pty = spawn(file, args, { env, name: 'xterm-256color', cols: stdout.columns, rows: stdout.rows });
  stdin
    .setRawMode(true)
    .setEncoding('utf8')
    .on('data', (keys: string) => pty.write(keys));
  pty.onData((output) => stdout.write(output));
  stdout.on('resize', () => pty.resize(stdout.columns, stdout.rows));
  // This is the signal that would have come from outside. It has Node read the size again.
  setInterval(() => process.kill(process.pid, 'SIGWINCH'), RESIZE_EVERY_MS);
  return new Promise((resolve) => pty.onExit(({ exitCode, signal }) => resolve(signal ? 128 + signal : exitCode)));
}

import { createWriteStream, type WriteStream } from 'node:fs';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { IPty } from 'node-pty';
import { newSecret } from '../support/ids';
import type { Env } from './environment';
import { ExitMark } from './exit-mark';
import { platform } from './platforms/current';
import type { Program, Redirects } from './platforms/types';
import type { TreeRegistry } from './registry';
import { endTree, signalProgram, TREE_VARIABLE, type Tree } from './tree';

const TAIL_BYTES = 256_000;
const INTERRUPT_GRACE_MS = 2000;

export interface TerminalOptions extends Redirects {
  program: Program;
  cwd: string;
  env: Env;
  /** The file that gets everything printed to the terminal. */
  log: string;
  registry: TreeRegistry;
  onOutput(): void;
}

export interface TerminalEnd {
  exitCode: number;
  /** The end of what the program printed to the terminal. */
  tail: string;
}

/** One program in a pty. When `ended` resolves, all its output is on disk and none of its descendants is alive. */
export class Terminal {
  readonly ended: Promise<TerminalEnd>;
  private readonly exited = Promise.withResolvers<number>();
  private readonly tree: Tree = { id: newSecret() };
  private readonly identified: Promise<void>;
  private readonly pty: IPty;
  private readonly log: WriteStream;
  private readonly tail: Buffer[] = [];
  private tailBytes = 0;
  private hasExited = false;
  private ending: Promise<void> | undefined;

  static async start(options: TerminalOptions): Promise<Terminal> {
    const { spawn } = await import('node-pty');
    return new Terminal(options, spawn);
  }

  private constructor(
    private readonly options: TerminalOptions,
    spawn: typeof import('node-pty').spawn,
  ) {
    const mark = `@@${newSecret()}:`;
    const { file, args } = platform.wrap(options.program, options, mark);
    options.registry.record(this.tree);
    const env = { ...options.env, [TREE_VARIABLE]: this.tree.id };
    this.pty = spawn(file, args, {
      name: 'xterm-256color',
      cols: 120,
      rows: 32,
      cwd: options.cwd,
      env,
      encoding: null,
    });
    this.identified = this.identify();
    this.log = createWriteStream(options.log, { flags: 'a', highWaterMark: 1_000_000 });
    this.log.on('drain', () => this.pty.resume()).on('error', () => void this.stop());

    const exitMark = new ExitMark(mark);
    this.pty.onData((chunk: string | Buffer) => {
      if (this.hasExited) return;
      const { output, exitCode } = exitMark.push(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
      this.append(output);
      if (exitCode !== undefined) this.exit(exitCode);
    });
    // The wrapper itself goes only when it is killed.
    this.pty.onExit(({ exitCode, signal }) => {
      if (!this.hasExited) this.append(exitMark.rest());
      this.exit(signal ? 128 + signal : exitCode || 1);
    });
    this.ended = this.finish();
  }

  write(data: string): void {
    if (!this.hasExited) this.pty.write(data);
  }

  resize(cols: number, rows: number): void {
    if (!this.hasExited) this.pty.resize(cols, rows);
  }

  /** Ends the program. With `interruptFirst` it gets a moment to report before the rest of its tree is ended. */
  async stop(interruptFirst = false): Promise<void> {
    this.pty.resume();
    if (interruptFirst && !this.hasExited) {
      await this.identified;
      await signalProgram(this.tree, 'SIGINT');
      await Promise.race([this.exited.promise, delay(INTERRUPT_GRACE_MS, undefined, { ref: false })]);
    }
    await this.endAll().catch(this.exited.reject);
  }

  private async identify(): Promise<void> {
    const birth = await platform.birthOf(this.pty.pid);
    if (birth) this.tree.root = { pid: this.pty.pid, birth };
    try {
      this.options.registry.record(this.tree);
    } catch {
      // The marker, which is on record already, is enough to find the tree.
    }
  }

  private append(output: Buffer): void {
    if (output.length === 0) return;
    if (this.log.writable && !this.log.write(output, this.options.onOutput)) this.pty.pause();
    this.tail.push(output);
    this.tailBytes += output.length;
    while (this.tailBytes - (this.tail[0]?.length ?? 0) > TAIL_BYTES) this.tailBytes -= this.tail.shift()?.length ?? 0;
  }

  private exit(code: number): void {
    this.hasExited = true;
    this.exited.resolve(code);
  }

  private endAll(): Promise<void> {
    return (this.ending ??= this.identified.then(() => endTree(this.tree, this.hasExited)));
  }

  private async finish(): Promise<TerminalEnd> {
    const exitCode = await this.exited.promise;
    await this.endAll();
    this.pty.resume();
    this.options.registry.forget(this.tree);
    await finished(this.log.end());
    return { exitCode, tail: Buffer.concat(this.tail).toString() };
  }
}

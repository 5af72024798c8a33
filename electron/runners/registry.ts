import { spawn, type ChildProcess } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { entryPoint } from '../support/installation';
import { platform } from './platforms/current';
import { endTree, type Tree } from './tree';

/** Ends the trees that are recorded in a folder, and removes it. */
export async function reapFolder(folder: string): Promise<void> {
  const ids = await readdir(folder).catch(() => []);
  await Promise.all(
    ids.map(async (id) => {
      const [pid, birth] = (await readFile(join(folder, id), 'utf8').catch(() => '')).split('\n');
      await endTree({ id, root: birth ? { pid: Number(pid), birth } : undefined });
    }),
  );
  await rm(folder, { recursive: true, force: true });
}

/**
 * Keeps a file for each live process tree, and a guardian process that ends those trees if this one dies.
 * The guardian notices by its stdin closing, which not even `kill -9` can prevent.
 */
export class TreeRegistry {
  private guardian: ChildProcess | undefined;

  constructor(private readonly folder: string) {}

  record({ id, root }: Tree): void {
    this.guardian ??= this.startGuardian();
    writeFileSync(join(this.folder, id), root ? `${root.pid}\n${root.birth}` : '');
  }

  forget({ id }: Tree): void {
    rmSync(join(this.folder, id), { force: true });
  }

  /** Lets the guardian go. It has a last look for anything that is still recorded. */
  close(): void {
    this.guardian?.stdin?.end();
  }

  private startGuardian(): ChildProcess {
    mkdirSync(this.folder, { recursive: true });
    const { file, args } = platform.guardian({ file: process.execPath, args: [entryPoint('reaper'), this.folder] });
    const child = spawn(file, args, {
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    });
    const lost = (): void => void (this.guardian = undefined);
    child.on('exit', lost).on('error', lost).unref();
    child.stdin?.on('error', () => undefined);
    return child;
  }
}

import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Unix sockets have room for about a hundred bytes of path. */
const MAX_SOCKET_PATH = 100;

function appDataFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA ?? join(homedir(), 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

const dataFolder = (): string => resolve(process.env.RALPHBOARD_HOME || join(appDataFolder(), 'Ralphboard'));

/** Where everything lives in a data folder. */
export class Home {
  constructor(readonly root: string = dataFolder()) {}

  at(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  get database(): string {
    return this.at('ralphboard.db');
  }

  /** Names the folder for new worktrees, if that is not in the data folder. */
  get placeFile(): string {
    return this.at('worktrees.place');
  }

  /** Where worktrees are. New ones go into the last. */
  get worktreeFolders(): string[] {
    const elsewhere = existsSync(this.placeFile) ? readFileSync(this.placeFile, 'utf8').trim() : '';
    return [this.at('worktrees'), ...(elsewhere ? [elsewhere] : [])];
  }

  /** One that is there stays where it is. */
  worktree(name: string): string {
    const places = this.worktreeFolders.map((folder) => join(folder, name));
    return places.reduce((older, newer) => (existsSync(older) ? older : newer));
  }

  /** A project's clean checkout, and its git folder. */
  cleanCheckout(projectId: string): { path: string; gitDir: string } {
    const path = this.worktree(`clean-${projectId}`);
    return { path, gitDir: `${path}.git` };
  }

  logFolder(taskId: string): string {
    return this.at('logs', taskId);
  }

  /** A run's output (`log`), an agent's stderr (`err`) or its prompt (`prompt.md`). */
  runFile(run: { id: string; taskId: string }, kind: 'log' | 'err' | 'prompt.md'): string {
    return join(this.logFolder(run.taskId), `${run.id}.${kind}`);
  }

  get socket(): string {
    const inside = this.at('socket', 'owner');
    if (process.platform !== 'win32' && Buffer.byteLength(inside) <= MAX_SOCKET_PATH) return inside;
    // Loaded only here, since every command pays for what this file imports.
    const { createHash } = process.getBuiltinModule('node:crypto');
    const name = `ralphboard-${createHash('sha256').update(this.root).digest('hex').slice(0, 20)}`;
    // Not TMPDIR, which differs between the desktop, a terminal and an agent.
    return process.platform === 'win32' ? `\\\\.\\pipe\\${name}` : join('/tmp', name, 'owner');
  }
}

import { existsSync, watch, type FSWatcher, type WatchEventType } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { trackedFolders, untrackedFiles } from '../git/status';
import type { Worktree } from '../git/worktree';
import { AppLog } from '../support/app-log';
import { expecting } from '../support/errors';

/** Each folder takes one of the user's inotify watches, of which old systems have 8,192 for all programs together. */
const MOST_FOLDERS = 4000;
/** However busy a worktree is, it is reported at most this often. */
const REPORT_DELAY_MS = 200;

interface Watch {
  folders: FSWatcher[];
  /** Something has been made or removed, so the folders may no longer be the right ones. */
  isStale: boolean;
  timer?: NodeJS.Timeout | undefined;
}

const close = ({ folders }: Watch): void => folders.splice(0).forEach((folder) => folder.close());

/** The folders in which a change would show in git's status. A commit shows in the git folder, and last in its reflog. */
async function foldersOf(worktree: Worktree): Promise<string[]> {
  const { path, gitDir } = worktree;
  const untracked = (await untrackedFiles(worktree, '--directory')).filter((name) => name.endsWith('/'));
  const inside = await Promise.all(untracked.map((name) => foldersIn(join(path, name))));
  const named = [...(await trackedFolders(path)), ...untracked].map((name) => join(path, name));
  return [path, gitDir, join(gitDir, 'logs'), ...named, ...inside.flat()].filter(existsSync);
}

async function foldersIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(expecting(['ENOENT'], []));
  return entries.filter((entry) => entry.isDirectory()).map(({ parentPath, name }) => join(parentPath, name));
}

/**
 * Reports that something may have changed in a worktree. It watches the folders that git does not ignore, one by one: a
 * recursive watch, or a library's, would also take in every folder of `node_modules`.
 */
export class FileWatcher {
  private readonly watches = new Map<string, Watch>();

  constructor(
    private readonly log: AppLog,
    private readonly onChange: (taskId: string) => void,
  ) {}

  has(taskId: string): boolean {
    return this.watches.has(taskId);
  }

  /** Whether every change would be reported. Otherwise the worktree has to be looked at now and then. */
  covers(taskId: string): boolean {
    return (this.watches.get(taskId)?.folders.length ?? 0) > 0;
  }

  /** Begins to watch the worktree, or catches up with its folders if they may have changed. */
  async add(taskId: string, worktree: Worktree): Promise<void> {
    const entry = this.watches.get(taskId) ?? { folders: [], isStale: true };
    if (!entry.isStale) return;
    entry.isStale = false;
    this.watches.set(taskId, entry);
    const folders = await foldersOf(worktree);
    close(entry);
    const inUse = [...this.watches.values()].reduce((sum, each) => sum + each.folders.length, 0);
    if (this.watches.get(taskId) !== entry || inUse + folders.length > MOST_FOLDERS) return;

    const onEvent = (kind: WatchEventType): void => {
      entry.isStale ||= kind === 'rename';
      entry.timer ??= setTimeout(() => this.report(taskId, entry), REPORT_DELAY_MS);
    };
    const giveUp = (error: unknown): void => {
      this.log.write(`The worktree of task ${taskId} cannot be watched, and is looked at every minute`, error);
      close(entry);
    };
    try {
      for (const folder of folders) entry.folders.push(watch(folder, onEvent).on('error', giveUp));
    } catch (error) {
      giveUp(error);
    }
  }

  remove(taskId: string): void {
    const entry = this.watches.get(taskId);
    clearTimeout(entry?.timer);
    if (entry) close(entry);
    this.watches.delete(taskId);
  }

  /** Reports at once what was about to be reported. */
  flush(): void {
    for (const [taskId, entry] of this.watches) if (entry.timer) this.report(taskId, entry);
  }

  close(): void {
    for (const taskId of this.watches.keys()) this.remove(taskId);
  }

  private report(taskId: string, entry: Watch): void {
    clearTimeout(entry.timer);
    entry.timer = undefined;
    this.onChange(taskId);
  }
}

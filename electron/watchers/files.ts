import { existsSync, watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { trackedFolders } from '../git/status';
import type { Worktree } from '../git/worktree';
import { AppLog } from '../support/app-log';

/** Each folder takes one of the user's inotify watches, of which old systems have 8,192 for all programs together. */
const MOST_FOLDERS = 4000;
/** However busy a worktree is, it is reported at most this often. */
const REPORT_DELAY_MS = 200;

interface Watch {
  folders: FSWatcher[];
  timer?: NodeJS.Timeout | undefined;
}

/**
 * Reports that something may have changed in a worktree. It watches the folders that git tracks, one by one: a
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

  /** It does nothing if it has been asked for this task before. */
  async add(taskId: string, { path, gitDir }: Worktree): Promise<void> {
    if (this.has(taskId)) return;
    const entry: Watch = { folders: [] };
    this.watches.set(taskId, entry);
    const tracked = (await trackedFolders(path)).map((folder) => join(path, folder));
    // A commit shows in the worktree's git folder, and last of all in its reflog.
    const folders = [path, gitDir, join(gitDir, 'logs'), ...tracked].filter(existsSync);
    const inUse = [...this.watches.values()].reduce((sum, each) => sum + each.folders.length, 0);
    if (this.watches.get(taskId) !== entry || inUse + folders.length > MOST_FOLDERS) return;

    const giveUp = (error: unknown): void => {
      this.log.write(`The worktree of task ${taskId} cannot be watched, and is looked at every minute`, error);
      entry.folders.splice(0).forEach((folder) => folder.close());
    };
    try {
      for (const folder of folders)
        entry.folders.push(watch(folder, () => this.changed(taskId, entry)).on('error', giveUp));
    } catch (error) {
      giveUp(error);
    }
  }

  remove(taskId: string): void {
    const entry = this.watches.get(taskId);
    clearTimeout(entry?.timer);
    entry?.folders.forEach((folder) => folder.close());
    this.watches.delete(taskId);
  }

  /** Reports at once what was about to be reported. */
  flush(): void {
    for (const [taskId, entry] of this.watches) if (entry.timer) this.report(taskId, entry);
  }

  close(): void {
    for (const taskId of this.watches.keys()) this.remove(taskId);
  }

  private changed(taskId: string, entry: Watch): void {
    entry.timer ??= setTimeout(() => this.report(taskId, entry), REPORT_DELAY_MS);
  }

  private report(taskId: string, entry: Watch): void {
    clearTimeout(entry.timer);
    entry.timer = undefined;
    this.onChange(taskId);
  }
}

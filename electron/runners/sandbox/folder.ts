import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** What the app keeps beside a worktree in which a sandbox works. No sandbox sees more of it than it is given. */
export class SandboxFolder {
  readonly path: string;

  constructor(worktree: string) {
    this.path = `${worktree}.sandbox`;
  }

  /** The settings under which the app's own git works there. */
  get shield(): string {
    return join(this.path, 'shield.json');
  }

  /** Where an agent keeps its conversations from one sandbox to the next. */
  get kept(): string {
    return join(this.path, 'kept');
  }

  /** All that lasts for one process. */
  inRun(...parts: string[]): string {
    return join(this.path, 'run', ...parts);
  }

  /** Lists the private git folders, from when they are made until what was done in them has been taken back. */
  get gitRecord(): string {
    return this.inRun('private-git.json');
  }

  /** A sandbox is at work there, or was when the app died. */
  get isInUse(): boolean {
    return existsSync(this.gitRecord);
  }
}

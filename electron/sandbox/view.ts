import { lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Mount } from '../runners/sandbox/bubblewrap';
import { expecting } from '../support/errors';
import { isInside, UNRESOLVED } from '../support/files';

/** Null if it fails because the path leads nowhere, or nowhere that the user may go. */
function tried<T>(look: () => T): T | null {
  try {
    return look();
  } catch (error) {
    return expecting([...UNRESOLVED, 'EACCES'], null)(error);
  }
}

/** With the links resolved, as far as it exists. */
export const resolved = (path: string): string =>
  tried(() => realpathSync.native(path)) ?? join(resolved(dirname(path)), basename(path));

export const isWithin = (folder: string, path: string): boolean => folder === path || isInside(folder, path);

/** The files that a sandbox sees. It begins as the whole machine, read-only. Of two wishes for one path, the later holds. */
export class View {
  private readonly mounts: Mount[] = [];
  /** These are needed only where the machine's own files show, and links only where they do not. */
  private readonly masks = new Set<Mount>();

  /** `blank` is an empty file. */
  constructor(private readonly blank: string) {}

  show(kind: 'read' | 'write', paths: string[]): this {
    for (const path of paths) {
      this.keepLinksTo(path);
      this.mounts.push({ kind, path: resolved(path) });
    }
    return this;
  }

  hide(paths: string[]): this {
    for (const path of paths.map(resolved)) {
      const found = tried(() => statSync(path));
      if (!found) continue;
      const mask: Mount = found.isDirectory() ? { kind: 'empty', path } : { kind: 'read', path, from: this.blank };
      this.mounts.push(mask);
      this.masks.add(mask);
    }
    return this;
  }

  add(...mounts: Mount[]): this {
    this.mounts.push(...mounts);
    return this;
  }

  /** Shows one entry of a folder that is replaced. What a link leads to stays as hidden as it is. */
  showEntry(path: string): this {
    if (tried(() => lstatSync(path))?.isSymbolicLink()) this.keepLinksTo(path);
    else this.show('read', [path]);
    return this;
  }

  toMounts(): Mount[] {
    return this.mounts.filter((mount) =>
      mount.kind === 'link' ? !this.showsMachineAt(mount.path) : !this.masks.has(mount) || this.isNeeded(mount),
    );
  }

  private isNeeded({ path }: Mount): boolean {
    const isShownItself = this.mounts.some((other) => other.path === path && !this.masks.has(other));
    return isShownItself || this.showsMachineAt(path);
  }

  /** Whether the folder around that path is the machine's own. */
  private showsMachineAt(path: string): boolean {
    const around = this.mounts.filter((mount) => mount.kind !== 'link' && path.startsWith(`${mount.path}/`));
    const nearest = around.sort((a, b) => a.path.length - b.path.length).at(-1);
    return !nearest || (nearest.kind !== 'empty' && !('from' in nearest && nearest.from !== nearest.path));
  }

  /** So that the path leads to the same place inside, even if a link on the way lies in a hidden folder. */
  private keepLinksTo(path: string): void {
    if (dirname(path) === path) return;
    this.keepLinksTo(dirname(path));
    if (tried(() => lstatSync(path))?.isSymbolicLink())
      this.mounts.push({ kind: 'link', path: join(resolved(dirname(path)), basename(path)), to: resolved(path) });
  }
}

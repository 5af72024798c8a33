import type { Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Bundle } from '../core/saving';
import { holdsDependencies, holdsOutput, isOutputFile } from '../formats/generated';
import type { Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { expecting } from '../support/errors';
import { isAmong, readBytes, sizeOf } from '../support/files';
import { controlPaths } from './control-files';
import { setupRecord } from './setup-record';

/** Larger files are not compared with the user's, to keep them out of memory. */
const COMPARED_BYTES = 1_000_000;

function foldersOf(files: string[]): Set<string> {
  const folders = new Set(['.']);
  for (const file of files)
    for (let at = posix.dirname(file); !folders.has(at); at = posix.dirname(at)) folders.add(at);
  return folders;
}

/**
 * Walks a worktree for what is not among the files that git holds, and that nothing would make again. Git cannot be
 * asked, since it does not look into other repositories. `repositories` are the folders that have one.
 */
export async function findIgnored(
  { task, project, settings }: TaskContext,
  worktree: Worktree,
  held: string[],
): Promise<{ bundles: Bundle[]; repositories: string[] }> {
  const { copied = settings.copyFiles, periods = [] } = setupRecord(worktree);
  const theApps = [...controlPaths(task), ...copied];
  const [heldFiles, heldFolders] = [new Set(held), foldersOf(held)];
  const bundles = new Map<string, Bundle>();
  const repositories: string[] = [];

  const isSetupTime = (time: number): boolean => periods.some(([from, to]) => time >= from && time <= to);
  const isFromSetup = ({ birthtimeMs, ctimeMs }: Stats): boolean => isSetupTime(birthtimeMs) && isSetupTime(ctimeMs);

  /** As a secret is that an agent has copied over by itself. */
  async function isUsersCopy(path: string, found: Stats): Promise<boolean> {
    const original = join(project.path, path);
    if (!found.isFile() || found.size === 0 || found.size > COMPARED_BYTES) return false;
    if ((await sizeOf(original)) !== found.size) return false;
    const [ours, theirs] = await Promise.all([readBytes(join(worktree.path, path)), readBytes(original)]);
    return ours !== null && theirs !== null && ours.equals(theirs);
  }

  async function addFile(path: string, bundleName: string): Promise<void> {
    const found = await lstat(join(worktree.path, path));
    if (!(found.isFile() || found.isSymbolicLink()) || isFromSetup(found) || (await isUsersCopy(path, found))) return;
    const bundle = bundles.get(bundleName) ?? { path: bundleName, files: [], bytes: 0 };
    bundle.files.push(path);
    bundle.bytes += found.size;
    bundles.set(bundleName, bundle);
  }

  async function walk(folder: string, bundleName: string | null): Promise<void> {
    const entries = await readdir(join(worktree.path, folder), { withFileTypes: true }).catch(
      expecting(['ENOENT'], []),
    );
    const names = entries.map(({ name }) => name);
    if (!heldFolders.has(folder) && holdsDependencies('', names)) return;
    for (const entry of entries) {
      const path = posix.join(folder, entry.name);
      if (entry.name === '.git') {
        if (folder !== '.' && entry.isDirectory() && !isFromSetup(await lstat(join(worktree.path, path))))
          repositories.push(folder);
      } else if (isAmong(theApps, path) || holdsDependencies(entry.name)) continue;
      else if (!entry.isDirectory()) {
        if (!heldFiles.has(path) && !isOutputFile(entry.name)) await addFile(path, bundleName ?? path);
      } else if (heldFolders.has(path)) await walk(path, null);
      else if (!holdsOutput(path, names)) await walk(path, bundleName ?? `${path}/`);
    }
  }

  await walk('.', null);
  return { bundles: [...bundles.values()], repositories };
}

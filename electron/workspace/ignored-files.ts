import { existsSync, type Stats } from 'node:fs';
import { access, constants, lstat, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Bundle } from '../core/saving';
import { dependenciesIn, holdsOutput, isOutputFile } from '../formats/generated';
import { isNamed } from '../git/loose-files';
import type { Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { expecting, hasCode } from '../support/errors';
import { differs, isAmong, sizeOf } from '../support/files';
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
  const theApps = controlPaths(task);
  // In a folder that was copied, what the user's checkout lacks is new.
  const wasCopied = (path: string): boolean =>
    copied.includes(path) || (isAmong(copied, path) && existsSync(join(project.path, path)));
  const [heldFiles, heldFolders] = [new Set(held), foldersOf(held)];
  const bundles = new Map<string, Bundle>();
  const repositories: string[] = [];

  const isSetupTime = (time: number): boolean => periods.some(([from, to]) => time >= from && time <= to);
  const isFromSetup = ({ birthtimeMs, ctimeMs }: Stats): boolean => isSetupTime(birthtimeMs) && isSetupTime(ctimeMs);

  /** As a secret is that an agent has copied over by itself. */
  async function isUsersCopy(path: string, found: Stats): Promise<boolean> {
    const original = join(project.path, path);
    if (!found.isFile() || found.size === 0 || found.size > COMPARED_BYTES) return false;
    return (await sizeOf(original)) === found.size && !(await differs(join(worktree.path, path), original));
  }

  function bundleOf(name: string): Bundle {
    const bundle = bundles.get(name) ?? { path: name, files: [], bytes: 0 };
    bundles.set(name, bundle);
    return bundle;
  }

  async function addFile(path: string, bundleName: string): Promise<void> {
    if (wasCopied(path)) return;
    const found = await lstat(join(worktree.path, path));
    if (!(found.isFile() || found.isSymbolicLink()) || isFromSetup(found)) return;
    if (found.isFile()) await access(join(worktree.path, path), constants.R_OK);
    if (await isUsersCopy(path, found)) return;
    bundleOf(bundleName).files.push(path);
    bundleOf(bundleName).bytes += found.size;
  }

  /** What has just been deleted is no loss. But a name that is not UTF-8 cannot be found again either. */
  const unreadable =
    (path: string, bundleName: string) =>
    (error: unknown): void => {
      if (!hasCode(error, 'ENOENT', 'EACCES', 'EPERM')) throw error;
      if (!hasCode(error, 'ENOENT') || !isNamed(path)) bundleOf(bundleName).isUnreadable = true;
    };

  async function walk(folder: string, bundleName: string | null): Promise<void> {
    const entries = await readdir(join(worktree.path, folder), { withFileTypes: true });
    const names = entries.map(({ name }) => name);
    const dependencies = new Set(dependenciesIn(names));
    // A Python environment ignores itself with a file of its own.
    if (dependencies.has('pyvenv.cfg')) dependencies.add('.gitignore');
    for (const entry of entries) {
      const path = posix.join(folder, entry.name);
      if (isAmong(theApps, path) || (dependencies.has(entry.name) && !heldFolders.has(path))) continue;
      const name = bundleName ?? (entry.isDirectory() ? `${path}/` : path);
      if (entry.name === '.git') {
        if (entry.isDirectory() && !isFromSetup(await lstat(join(worktree.path, path)))) repositories.push(folder);
      } else if (!entry.isDirectory()) {
        if (!heldFiles.has(path) && !isOutputFile(entry.name)) await addFile(path, name).catch(unreadable(path, name));
      } else if (heldFolders.has(path)) await walk(path, null).catch(expecting(['ENOENT'], undefined));
      else if (!holdsOutput(path, names)) await walk(path, name).catch(unreadable(path, name));
    }
  }

  await walk('.', null);
  return { bundles: [...bundles.values()], repositories };
}

import { lstat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { isInstalled } from '../formats/generated';
import { withOnlyScripts } from '../formats/package-json';
import { inputsOfSetup } from '../formats/setup-inputs';
import { filesOf } from '../git/tree';
import type { TaskContext } from '../state/services';
import { expecting } from '../support/errors';
import { namesIn } from '../support/files';
import { fingerprint } from '../support/ids';
import { findFilesToCopy } from '../workspace/copied-files';
import { commandsBehind } from './commands-behind';

export interface FoundFile {
  path: string;
  /** Its size and when it was last written. */
  stamp: string;
}

/** The files at and under these paths. A folder of dependencies is one entry, and tools' caches are left out. */
export async function filesAt(root: string, paths: string[]): Promise<FoundFile[]> {
  const found: FoundFile[] = [];
  for (const path of paths.filter((each) => !each.endsWith('__pycache__'))) {
    const stats = await lstat(join(root, path)).catch(expecting(['ENOENT', 'ENOTDIR'], null));
    if (!stats) continue;
    if (!stats.isDirectory()) found.push({ path, stamp: `${stats.size} ${stats.mtimeMs}` });
    else if (isInstalled(`${path}/`)) found.push({ path, stamp: String(stats.birthtimeMs) });
    else {
      const inside = (await namesIn(join(root, path))).sort().map((name) => posix.join(path, name));
      for (const file of await filesAt(root, inside)) found.push(file);
    }
  }
  return found;
}

export const stampOf = async (root: string, paths: string[]): Promise<string> =>
  fingerprint(JSON.stringify(await filesAt(root, paths)));

/** Changes with what a checkout is given from outside git: the set-up command and the user's copied files. */
export async function givenKey({ project, settings }: TaskContext): Promise<string> {
  const { paths } = await findFilesToCopy(project.path, settings.copyFiles);
  return fingerprint(JSON.stringify([settings.setup, await stampOf(project.path, paths)]));
}

/** Changes with the files of a commit that the set-up command is taken to read. */
export async function inputsKey({ project, settings }: TaskContext, commit: string): Promise<string> {
  if (!settings.setup) return '';
  const { commands, scripts, manifest } = await commandsBehind(project.path, commit, [settings.setup], true);
  const isInput = inputsOfSetup(commands);
  const files = (await filesOf(project.path, commit)).filter(({ path }) => path !== 'package.json' && isInput(path));
  return fingerprint(JSON.stringify([withOnlyScripts(manifest, scripts), files]));
}

import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, say, toStderr } from './shell.mjs';

/**
 * A folder with no lock file pins its versions in package.json.
 * @param {string} folder
 */
const isLocked = (folder) => existsSync(join(folder, 'package-lock.json'));

/** @param {string} folder */
const wanted = (folder) =>
  createHash('sha256')
    .update(readFileSync(join(folder, isLocked(folder) ? 'package-lock.json' : 'package.json')))
    .digest('hex');

/** @param {string} folder */
const stampFile = (folder) => join(folder, 'node_modules', '.installed');

/** @param {string} folder */
export const markInstalled = (folder) => writeFileSync(stampFile(folder), wanted(folder));

/**
 * Installs the folder's packages, unless those very versions are installed already.
 * @param {string} folder
 * @param {string[]} [flags]
 */
export function ensurePackages(folder, flags = []) {
  const stamp = stampFile(folder);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted(folder)) return;
  say(`installing npm packages in ${folder}`);
  const command = isLocked(folder) ? ['ci'] : ['install', '--no-package-lock'];
  // A global install passes its own settings down to scripts; these flags take them back.
  const local = ['--global=false', '--location=project', '--prefix=.', '--include=dev', '--dry-run=false'];
  run('npm', [...command, '--no-audit', '--no-fund', '--loglevel=error', ...local, ...flags], {
    ...toStderr,
    cwd: folder,
    shell: process.platform === 'win32',
  });
  markInstalled(folder);
}

import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, say, toStderr } from './shell.mjs';

const lockHash = (folder) =>
  createHash('sha256')
    .update(readFileSync(join(folder, 'package-lock.json')))
    .digest('hex');

const stampFile = (folder) => join(folder, 'node_modules', '.lock-hash');

export const markInstalled = (folder) => writeFileSync(stampFile(folder), lockHash(folder));

/** Installs the folder's locked packages, unless that very lock file is installed already. */
export function ensurePackages(folder, flags = []) {
  const stamp = stampFile(folder);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lockHash(folder)) return;
  say(`installing npm packages in ${folder}`);
  // A global install passes its own settings down to scripts; these flags take them back.
  const local = ['--global=false', '--location=project', '--prefix=.', '--include=dev', '--dry-run=false'];
  run('npm', ['ci', '--no-audit', '--no-fund', '--loglevel=error', ...local, ...flags], {
    ...toStderr,
    cwd: folder,
    shell: process.platform === 'win32',
  });
  markInstalled(folder);
}

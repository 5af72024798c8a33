import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './shell.mjs';

/**
 * To install from a git URL, npm runs `npm install` in a temporary clone. In a global install that one is global too:
 * it puts a link to the clone where the package is about to be unpacked, and the link dangles once the clone is gone.
 * This puts the empty folder back. It is empty because npm unpacks a package that has `bundleDependencies` first.
 */
export function undoLinkToClone() {
  const { _PACOTE_NO_PREPARE_: isInClone, npm_config_global_prefix: prefix } = process.env;
  if (!isInClone || !prefix) return;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'ralphboard');
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync(root)) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

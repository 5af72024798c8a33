import { spawnSync } from 'node:child_process';
import { fail, isRoot, onPath, run, say, toStderr } from './shell.mjs';

const ELECTRON_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4', 'libxss1', 'libxtst6'];

/**
 * Debian 13 and Ubuntu 24.04 renamed some libraries with a `t64` suffix.
 * @param {string} name
 */
const currentName = (name) =>
  spawnSync('apt-cache', ['show', `${name}t64`], { stdio: 'ignore' }).status === 0 ? `${name}t64` : name;

/**
 * @param {string[]} packages
 * @param {string[]} missing The programs or libraries that they would provide.
 */
function install(packages, missing) {
  if (!onPath('apt-get')) {
    fail(`missing: ${missing.join(', ')}. Install your distribution's packages for: ${packages.join(' ')}`);
  }
  if (!isRoot) {
    const names = packages.map(currentName).join(' ');
    fail(`missing: ${missing.join(', ')}. Install with:\n  sudo apt-get install ${names}`);
  }
  say(`installing system packages: ${packages.join(' ')}`);
  const options = { ...toStderr, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  run('apt-get', ['update', '-qq'], options);
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages.map(currentName)], options);
}

/**
 * Makes sure that Linux has the shared libraries that the Electron binary loads.
 * @param {string} electron
 */
export function ensureLibraries(electron) {
  if (process.platform !== 'linux') return;
  const linked = spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout ?? '';
  const missing = linked.match(/\S+(?= => not found)/g) ?? [];
  if (missing.length > 0) install([...ELECTRON_LIBRARIES, 'fonts-dejavu-core'], [...new Set(missing)]);
}

/**
 * Makes sure that Linux has these programs, given as `{ program: 'debian-package' }`.
 * @param {Record<string, string>} programs
 */
export function ensurePrograms(programs) {
  if (process.platform !== 'linux') return;
  const missing = Object.entries(programs).filter(([program]) => !onPath(program));
  if (missing.length === 0) return;
  const packages = missing.flatMap(([, names]) => names.split(' '));
  install(
    [...new Set(packages)],
    missing.map(([program]) => program),
  );
}

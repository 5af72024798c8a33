import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @import { SpawnSyncOptions } from 'node:child_process' */

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const isRoot = process.getuid?.() === 0;

/** Chromium refuses to start as root with its sandbox on. Everyone else keeps it. */
export const sandboxFlags = isRoot ? ['--no-sandbox'] : [];

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** @param {string} message */
export const say = (message) => console.error(`ralphboard: ${message}`);

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  say(message);
  process.exit(1);
}

/** @param {string} program */
export const onPath = (program) =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));

/**
 * Runs a program to its end, and ends this script with its exit code if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) fail(`could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Set-up reports on stderr, so that it never mixes with a command's JSON.
 * @type {SpawnSyncOptions}
 */
export const toStderr = { stdio: ['ignore', 2, 2] };

/**
 * Runs a script from node_modules with this Node, which needs no shell on any platform.
 * @param {string} script
 * @param {string[]} args
 * @param {SpawnSyncOptions} [options]
 */
export const runTool = (script, args, options) =>
  run(process.execPath, [join(root, 'node_modules', script), ...args], options);

// Code that was written in a sandbox must not be run by the app's own git, which works outside it.
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { SandboxFolder } from '../runners/sandbox/folder';
import { readRecord } from '../support/files';

export const NO_HOOKS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false'];

/** The commands that git runs on a file's content, as `git config --get-regexp` is asked for them. */
export const DRIVER_KEYS = String.raw`^(filter\..+\.(clean|smudge|process)|merge\..+\.driver)$`;

/** These run no code of the repository's, and need keys or the network. */
const INSTALLED_DRIVER = /^"?(?:\/[^"\s]*\/)?git[- ](?:lfs|crypt)"? [\w %-]*$/;

/**
 * The settings for a shielded worktree: no hooks, and each driver run by `wrapper`. Git puts file names into a driver's
 * text, quoted for a shell, so the text is passed as a here-document. `mark` ends that, and must not be guessable.
 */
export function shieldSettings(drivers: [key: string, command: string][], wrapper: string, mark: string): string[] {
  const confined = [...new Map(drivers)].filter(([, command]) => command !== '' && !INSTALLED_DRIVER.test(command));
  return [...NO_HOOKS, ...confined.map(([key, command]) => `${key}=${wrapper} 3<<'${mark}'\n${command}\n${mark}`)];
}

const shieldSchema = z.array(z.string());

/** The settings of the shielded worktree at or around a path, if there is one. An agent's own files cannot pass for one. */
export function shieldAround(path: string): string[] | null {
  const parent = dirname(path);
  if (parent === path) return null;
  const isWorktree = basename(parent) === 'worktrees';
  return shieldAround(parent) ?? (isWorktree ? readRecord(new SandboxFolder(path).shield, shieldSchema) : null);
}

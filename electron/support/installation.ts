import { join } from 'node:path';

/** Where this copy of Ralphboard lives. Every built entry point and chunk sits in `out/main`. */
export const appRoot = join(__dirname, '..', '..');

export const isPackaged = appRoot.endsWith('.asar');

export const entryPoint = (name: 'cli' | 'host' | 'reaper' | 'sandbox' | 'claude-hook'): string =>
  join(appRoot, 'out', 'main', `${name}.cjs`);

/** Resources stay outside the archive, so that they can be copied and run like any other file. */
export const resource = (...parts: string[]): string =>
  join(isPackaged ? `${appRoot}.unpacked` : appRoot, 'resources', ...parts);

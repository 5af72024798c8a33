import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { namesIn, put } from '../support/files';
import type { Home } from '../support/home';
import { newId } from '../support/ids';

/**
 * Many tools, and Claude Code's own rules, trip over a space in a path. So if the data folder has one, as on macOS, and
 * the home folder has none, new worktrees go there.
 */
export async function choosePlace(home: Home): Promise<void> {
  if (!/\s/.test(home.root) || /\s/.test(homedir()) || home.worktreeFolders.length > 1) return;
  const place = join(homedir(), '.ralphboard', newId().slice(0, 6), 'worktrees');
  await mkdir(place, { recursive: true });
  await put(home.placeFile, `${place}\n`);
}

/** All that is in the folders for worktrees. */
export async function worktreeEntries(home: Home): Promise<{ name: string; path: string }[]> {
  const listings = home.worktreeFolders.map(async (folder) =>
    (await namesIn(folder)).map((name) => ({ name, path: join(folder, name) })),
  );
  return (await Promise.all(listings)).flat();
}

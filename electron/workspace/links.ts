// The app reads and writes some files of a worktree from outside its sandbox. A link in their way must not lead it out.
import { readlink, realpath, rm } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { CONTROL_FOLDER } from '@shared/words';
import { INSTRUCTION_FILES, NOTE_FOLDERS } from '../agents/item-notes';
import type { Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { expecting } from '../support/errors';
import { isInside, UNRESOLVED } from '../support/files';
import { findUnder } from '../support/walk';
import { controlPaths } from './control-files';

/** More links in a row than this go round in a circle. */
const MAX_HOPS = 8;

async function cutIfLeadsOut(worktree: Worktree, place: string, hops = 0): Promise<void> {
  const { path: root, repo } = worktree;
  const linkIn = (folder: string): Promise<string | null> =>
    readlink(join(folder, place)).catch(expecting([...UNRESOLVED, 'EINVAL'], null));
  const link = await linkIn(root);
  if (link === null) return;
  // The user's checkout has the same link, so it stays. Only a link that it leads to can be an agent's.
  if (hops < MAX_HOPS && link === (await linkIn(repo))) {
    const next = resolve(root, dirname(place), link);
    if (isInside(root, next)) await cutLinksOut(worktree, [relative(root, next)], hops + 1);
    return;
  }
  const target = await realpath(join(root, place)).catch(expecting(UNRESOLVED, null));
  if (!target || !isInside(await realpath(root), target)) await rm(join(root, place));
}

/** Removes each link that leads out of the worktree, on the way to these paths or at their end. */
export async function cutLinksOut(worktree: Worktree, paths: string[], hops = 0): Promise<void> {
  for (const names of paths.map((path) => path.split('/')))
    for (let depth = 1; depth <= names.length; depth++)
      await cutIfLeadsOut(worktree, names.slice(0, depth).join('/'), hops);
}

/** The same for all through which the app and an agent talk. */
export async function cutAppsLinks({ task }: TaskContext, worktree: Worktree): Promise<void> {
  const folders = [CONTROL_FOLDER, ...NOTE_FOLDERS];
  await cutLinksOut(worktree, [...controlPaths(task), ...INSTRUCTION_FILES, ...folders]);
  for (const folder of folders.map((name) => join(worktree.path, name))) {
    const real = await realpath(folder).catch(expecting(UNRESOLVED, null));
    if (!real || !isInside(await realpath(worktree.path), real)) continue;
    for (const link of await findUnder(folder, (entry) => entry.isSymbolicLink()))
      await cutIfLeadsOut(worktree, relative(worktree.path, String(link)));
  }
}

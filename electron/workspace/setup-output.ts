import { isInstalled } from '../formats/generated';
import { hide } from '../git/hidden';
import { literal } from '../git/run';
import { untrackedFiles } from '../git/status';
import type { Worktree } from '../git/worktree';
import { userEnvironment } from '../runners/environment';
import { setupRecord, updateSetupRecord } from './setup-record';

const MANY_FILES = 200;

/** A folder is hidden whole only if it holds dependencies. In any other, the agent may put work of its own. */
async function pathsToHide(worktree: Worktree, made: string): Promise<string[]> {
  const isOpen = made.endsWith('/') && !isInstalled(made);
  const files = isOpen ? await untrackedFiles(worktree, '--', literal(made)) : null;
  return (files && files.length <= MANY_FILES ? files : [made]).map((path) => path.replace(/\/$/, ''));
}

/** Hides what the set-up command has left untracked, if that is still to be done, and returns it. */
export async function hideWhatSetupMade(worktree: Worktree): Promise<string[]> {
  const before = setupRecord(worktree).untrackedBefore;
  if (!before) return [];
  const made = (await untrackedFiles(worktree, '--directory')).filter((path) => !before.includes(path));
  const paths = (await Promise.all(made.map((path) => pathsToHide(worktree, path)))).flat();
  await hide(worktree, paths, await userEnvironment());
  await updateSetupRecord(worktree, { untrackedBefore: undefined });
  return paths;
}

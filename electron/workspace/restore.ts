import { isIteration } from '@shared/steps';
import { someOf } from '@shared/text';
import { itemOf } from '../core/task';
import { hide } from '../git/hidden';
import { restoreInner } from '../git/inner-work';
import { ownRef, resolveRef, setRef } from '../git/refs';
import { git, linesOf } from '../git/run';
import { partsOf } from '../git/saved-state';
import { applySnapshot } from '../git/snapshot';
import { submodulesOf } from '../git/submodules';
import type { Worktree, WorktreePlace } from '../git/worktree';
import { userEnvironment } from '../runners/environment';
import type { TaskContext } from '../state/services';
import { fingerprint } from '../support/ids';
import { tell } from '../state/notices';
import { latestRef, savedName } from './rescue';
import { savedFiles } from './saved';

/** The first release kept a removed worktree under this name, and each of its submodules under one of its own. */
const RELEASED = 'released';
const releasedSubmodule = (place: string): string => `submodules/${fingerprint(place).slice(0, 12)}`;

/** The latest saved state of a task's worktree that has gone. The first release did not mark one as the latest. */
export async function lastSaved(context: TaskContext, place: WorktreePlace): Promise<string | null> {
  const { task, runs } = context;
  const saved =
    (await resolveRef(place.repo, latestRef(context, place))) ??
    (await resolveRef(place.repo, ownRef(task.id, RELEASED)));
  if (saved) return saved;
  const last = (await runs.ofTasks([task.id])).findLast(
    ({ checkpoint, itemId, step }) => checkpoint && (!itemId || (isIteration(step) && !itemOf(task, itemId)?.isolated)),
  );
  return last?.checkpoint ?? null;
}

async function restoreReleasedSubmodules({ task }: TaskContext, worktree: Worktree): Promise<void> {
  for (const { place } of await submodulesOf(worktree)) {
    const commit = await resolveRef(worktree.repo, ownRef(task.id, releasedSubmodule(place)));
    if (commit) await restoreInner(worktree, { place, commit, head: `${commit}^` });
  }
}

/** Names a state, unless it has a name already, and says on the card that it is still there to be had. */
async function tellNotRestored(context: TaskContext, state: string, message: string): Promise<void> {
  const repo = context.project.path;
  const own = ownRef(context.task.id, '');
  const args = ['for-each-ref', '--format=%(refname:lstrip=3)', '--points-at', state, `${own}removed`, own + RELEASED];
  const [saved = savedName('removed')] = linesOf(await git(repo, args));
  await setRef(repo, own + saved, state);
  await tell(context, { kind: 'not-restored', message, saved });
}

/** Puts a state into a worktree that has just been made. One from another commit is a person's to put back. */
export async function restoreSaved(context: TaskContext, worktree: Worktree, state: string): Promise<void> {
  const { repo, path } = worktree;
  await hide(worktree, (await partsOf(repo, state)).hidden ?? [], await userEnvironment());
  if ((await resolveRef(path, 'HEAD')) !== (await resolveRef(repo, `${state}^`))) {
    const files = await savedFiles(context, state);
    const message = `The worktree was on another commit than the branch has now, so these stay saved and were not put back: ${someOf(files)}.`;
    if (files.length > 0) await tellNotRestored(context, state, message);
    return;
  }
  const failed = await applySnapshot(worktree, state);
  const message = `The submodule ${someOf(failed)} could not be cloned, so its work stays saved and was not put back.`;
  if (failed.length > 0) await tellNotRestored(context, state, message);
  if (state === (await resolveRef(repo, ownRef(context.task.id, RELEASED))))
    await restoreReleasedSubmodules(context, worktree);
  await setRef(repo, latestRef(context, worktree), state);
}

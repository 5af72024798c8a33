import { mkdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ifRefused } from '@shared/refusal';
import { isUpkeep } from '@shared/steps';
import { someOf } from '@shared/text';
import { unsavedInWords, type Bundle } from '../core/saving';
import { ownItems } from '../core/task';
import { clearLocks } from '../git/branch';
import { deleteRefs } from '../git/refs';
import { deleteBranch, removeWorktree, type Worktree } from '../git/worktree';
import { mendHooks } from '../runs/hooks';
import type { TaskContext } from '../state/services';
import { tell } from '../state/notices';
import { noteKept } from './kept';
import { latestRef, rescue, savedName, type Rescued } from './rescue';
import { piecesOf, savedFiles } from './saved';
import { closeShell } from './shell';
import { followPerson, tidy } from './take-up';
import { asidePath, changingRepository, changingWorkspace, existingWorktree } from './worktrees';

/** The worktree's processes must be dead. */
async function saveAll(context: TaskContext, worktree: Worktree, name: string): Promise<Rescued> {
  await clearLocks(worktree);
  await tidy(context, worktree);
  // A worktree that has been taken anywhere else is saved as it stands.
  await followPerson(context, worktree).catch(ifRefused(null));
  return rescue(context, worktree, name);
}

async function remove(context: TaskContext, worktree: Worktree): Promise<void> {
  await mendHooks(context, { now: true });
  await changingRepository(context, () => removeWorktree(worktree, context.home.worktreeFolders));
}

async function moveAside(context: TaskContext, { path }: Worktree, bundles: Bundle[]): Promise<void> {
  const aside = asidePath(path);
  await tell(context, { kind: 'moved-aside', message: `${unsavedInWords(bundles)} It has been moved to ${aside}.` });
  for (const bundle of bundles) {
    await mkdir(dirname(join(aside, bundle.path)), { recursive: true });
    await rename(join(path, bundle.path), join(aside, bundle.path));
  }
}

/** Removes an item's own worktree, if it has one. With its branch kept, `ensureItemWorktree` brings the work back. */
export async function removeItemWorktree(
  context: TaskContext,
  itemId: string,
  { keepBranch = false } = {},
): Promise<void> {
  const worktree = existingWorktree({ ...context, task: await context.tasks.get(context.task.id) }, itemId);
  const branch = worktree?.branch;
  if (!worktree || !branch) return;
  const saved = savedName('items');
  const { state, unsaved } = await saveAll(context, worktree, saved);
  const ignored = keepBranch ? undefined : (await piecesOf(context, state)).find(({ kind }) => kind === 'ignored');
  if (ignored) {
    const files = someOf(ignored.files.map(({ path }) => path));
    const message = `Item ${itemId} ran in a worktree of its own. Its ignored files are saved, and are not in the task's: ${files}.`;
    await tell(context, { kind: 'saved', message, saved });
  }
  // The item may be begun afresh, so its place has to be cleared in any case.
  if (unsaved.length > 0) await moveAside(context, worktree, unsaved);
  await remove(context, worktree);
  if (keepBranch) return;
  await deleteRefs(worktree.repo, [latestRef(context, worktree)]);
  await changingRepository(context, () => deleteBranch(worktree.repo, branch));
}

/** Returns whether the worktree may go. */
async function saveAndTell(context: TaskContext, worktree: Worktree): Promise<boolean> {
  const saved = savedName('removed');
  const { state, unsaved } = await saveAll(context, worktree, saved);
  if (unsaved.length > 0) {
    await noteKept(worktree, unsavedInWords(unsaved));
    await tell(context, { kind: 'too-large', message: `${unsavedInWords(unsaved)} So ${worktree.path} stays.` });
    return false;
  }
  const files = await savedFiles(context, state);
  const message = `The worktree had files that its branch lacks. They are saved: ${someOf(files)}.`;
  if (files.length > 0) await tell(context, { kind: 'saved', message, saved });
  return true;
}

/**
 * Saves and removes all of a task's worktrees. Its branch stays, and `ensureWorktree` brings everything back.
 * If the task has been put to work meanwhile, nothing is removed. Returns whether its worktrees are gone.
 * `isAgreed` is for a worktree that a person has agreed to lose.
 */
export function removeWorkspace(given: TaskContext, { isAgreed = false } = {}): Promise<boolean> {
  return changingWorkspace(given, async (context) => {
    const { task, tasks } = context;
    if (!task.jobs.every(({ step }) => isUpkeep(step))) return false;
    if (!task.workspace) return true;
    await Promise.all([closeShell(context, task.id), context.previews.forget(task.id)]);
    for (const { id } of ownItems(task))
      if (existingWorktree(context, id)) await removeItemWorktree(context, id, { keepBranch: true });
    const worktree = existingWorktree(context);
    if (worktree && !isAgreed && !(await saveAndTell(context, worktree))) return false;
    if (worktree) await remove(context, worktree);
    await tasks.dispatch(task.id, { type: 'worktree-removed' });
    return true;
  });
}

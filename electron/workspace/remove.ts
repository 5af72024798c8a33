import { isUpkeep } from '@shared/steps';
import { ownItems } from '../core/task';
import { clearIndexLock } from '../git/commit';
import { ownRef } from '../git/refs';
import { snapshot } from '../git/snapshot';
import { saveSubmodules } from '../git/submodules';
import { deleteBranch, removeWorktree, type Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { closeShell } from './shell';
import { finishTakingBack } from './traces';
import { changingRepository, changingWorkspace, existingWorktree, itemKey } from './worktrees';

/** Saves all that a worktree holds under a ref, and only then removes it. Its processes must be dead. */
async function saveAndRemove(context: TaskContext, worktree: Worktree, refName: string): Promise<void> {
  const { home, task } = context;
  await clearIndexLock(worktree);
  await finishTakingBack(context, worktree);
  await saveSubmodules(worktree, ownRef(task.id, 'submodules'));
  await snapshot(worktree, ownRef(task.id, refName), { withFile: task.plan.working?.path });
  await changingRepository(context, () => removeWorktree(worktree, home.worktrees));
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
  await saveAndRemove(context, worktree, `items/${itemKey(itemId)}-${Date.now()}`);
  if (!keepBranch) await changingRepository(context, () => deleteBranch(worktree.repo, branch));
}

/**
 * Saves and removes all of a task's worktrees. Its branch stays, and `ensureWorktree` brings everything back.
 * If the task has been put to work meanwhile, nothing is removed. Returns whether its worktrees are gone.
 */
export function removeWorkspace(given: TaskContext): Promise<boolean> {
  return changingWorkspace(given, async (context) => {
    const { task, tasks } = context;
    if (!task.jobs.every(({ step }) => isUpkeep(step))) return false;
    if (!task.workspace) return true;
    await closeShell(context, task.id);
    for (const { id } of ownItems(task))
      if (existingWorktree(context, id)) await removeItemWorktree(context, id, { keepBranch: true });
    const worktree = existingWorktree(context);
    if (worktree) await saveAndRemove(context, worktree, 'released');
    await tasks.dispatch(task.id, { type: 'worktree-removed' });
    return true;
  });
}

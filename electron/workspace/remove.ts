import { messageOf } from '@shared/refusal';
import { requireWorkspace } from '@shared/task';
import { holdsWork } from '../git/merge';
import { branchRef, isAncestor, ownRef, resolveRef, setRef } from '../git/refs';
import { workingTree } from '../git/snapshot';
import { deleteBranch } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { closeShell } from './shell';
import { changingWorkspace, existingWorktree, releaseLane, releaseWorktree } from './worktrees';

/**
 * Saves and removes all of a task's worktrees. Its branch stays, and `ensureWorktree` brings everything back.
 * If the task has been put to work meanwhile, nothing is removed. Returns whether its worktrees are gone.
 */
export const releaseWorkspace = (context: TaskContext): Promise<boolean> =>
  changingWorkspace(context, async () => {
    // The merge that is cleaning up is the one job that has finished with the worktree.
    const isIdle = context.task.jobs.every(({ step }) => 'job' in context && step === 'merge');
    if (isIdle) await release(context);
    return isIdle;
  });

async function release(context: TaskContext): Promise<void> {
  const { task, tasks } = context;
  if (!task.workspace) return;
  await closeShell(context, task.id);
  for (const item of task.items) await releaseLane(context, item.id, { keepBranch: true });
  const worktree = existingWorktree(context);
  if (worktree) await releaseWorktree(context, worktree, 'released');
  await tasks.dispatch(task.id, { type: 'observed', fields: { workspace: { ...task.workspace, worktree: null } } });
}

/** Whether the base provably holds `work`: through the commit that the app landed, or by its content. */
export async function isLanded({ project, task }: TaskContext, work: string): Promise<boolean> {
  const base = branchRef(requireWorkspace(task).base);
  const wasLanded = (await resolveRef(project.path, ownRef(task.id, 'landed-work'))) === work;
  if (wasLanded && (await isAncestor(project.path, ownRef(task.id, 'landing'), base))) return true;
  return holdsWork(project.path, base, work);
}

export async function hasUnmergedWork(context: TaskContext): Promise<boolean> {
  const { task, project } = context;
  if (!task.workspace || task.landing) return false;
  const tip = await resolveRef(project.path, branchRef(task.workspace.branch));
  const worktree = existingWorktree(context);
  if (worktree && (await workingTree(worktree)) !== (await resolveRef(worktree.path, 'HEAD^{tree}'))) return true;
  return task.items.some(({ isolated }) => isolated) || (tip !== null && !(await isLanded(context, tip)));
}

/** Removes the worktree and branch of work that has landed. Trouble here is reported apart from the merge. */
export async function cleanUp(context: TaskContext, work: string): Promise<void> {
  const { task, project } = context;
  try {
    if (!(await isLanded(context, work))) return;
    await setRef(project.path, ownRef(task.id, 'merged'), work);
    if (!(await releaseWorkspace(context))) return;
    const { branch } = requireWorkspace(task);
    if ((await resolveRef(project.path, branchRef(branch))) === work) await deleteBranch(project.path, branch);
  } catch (error) {
    context.log.write(`Cleaning up after task ${task.id} failed`, error);
    const problem = `Merged, but its worktree could not be removed: ${messageOf(error)}`;
    await context.tasks.dispatch(task.id, { type: 'observed', fields: { problem } });
  }
}

import { Refusal } from '@shared/refusal';
import { requireWorkspace } from '../core/task';
import { commitAll } from '../git/commit';
import { branchRef, resolveRef } from '../git/refs';
import type { TaskContext } from '../state/services';
import { hideControlFiles } from './control-files';
import { finishTakingBack } from './traces';
import { existingWorktree, requireRepository } from './worktrees';

/** The tip of the task's branch, once anything that a person has changed in the worktree is part of it. */
export async function finalCommit(context: TaskContext): Promise<string> {
  const repo = requireRepository(context);
  const { branch } = requireWorkspace(context.task);
  const worktree = existingWorktree(context);
  if (worktree) {
    await hideControlFiles(context, worktree);
    await finishTakingBack(context, worktree);
    const { error } = await commitAll(worktree, context.task.brief.title);
    if (error) throw new Refusal(`The worktree has changes that could not be committed.\n${error}`);
  }
  const tip = await resolveRef(repo, branchRef(branch));
  if (!tip) throw new Refusal(`The branch ${branch} no longer exists.`);
  return tip;
}

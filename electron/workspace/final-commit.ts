import { requireWorkspace } from '../core/task';
import { commitAll } from '../git/commit';
import { branchRef, resolveRef } from '../git/refs';
import { committedHidden } from '../git/scrub';
import type { Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { Halt } from '../support/errors';
import { othersWork } from './base';
import { noteLatest } from './rescue';
import { pathsNeverCommitted, takeUp } from './take-up';
import { ensureWorktree, existingWorktree, requireRepository } from './worktrees';

/** Commits whatever a person has changed in a worktree, before it is merged or merged into. Returns the tip. */
export async function commitHandWork({ task }: TaskContext, worktree: Worktree): Promise<string> {
  const { commit, error } = await commitAll(worktree, task.brief.title);
  if (!error) return commit;
  const message = `The worktree has changes that could not be committed.\n${error.message}`;
  throw new Halt({ reason: 'commit-refused', message });
}

/** The tip of a branch that has no worktree, if it can be delivered as it is. */
async function soundTip(context: TaskContext): Promise<string | null> {
  const path = requireRepository(context);
  const { base, branch } = requireWorkspace(context.task);
  const tip = await resolveRef(path, branchRef(branch));
  const range = { since: branchRef(base), others: othersWork(context), paths: await pathsNeverCommitted(context, []) };
  return tip && !(await committedHidden({ path }, range, tip)) ? tip : null;
}

/** The tip of the task's branch, once anything that a person has changed in the worktree is part of it. */
export async function finalCommit(context: TaskContext): Promise<string> {
  const tip = existingWorktree(context) ? null : await soundTip(context);
  if (tip) return tip;
  const worktree = await ensureWorktree(context);
  await takeUp(context, worktree);
  const commit = await commitHandWork(context, worktree);
  await noteLatest(context, worktree);
  return commit;
}

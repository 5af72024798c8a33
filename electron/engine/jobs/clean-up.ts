import { messageOf } from '@shared/refusal';
import { requireWorkspace } from '../../core/task';
import { branchRef, ownRef, resolveRef, setRef } from '../../git/refs';
import { deleteBranch } from '../../git/worktree';
import { tell } from '../../state/notices';
import type { JobContext, TaskContext } from '../../state/services';
import { isInBase } from '../../workspace/base';
import { removeWorkspace } from '../../workspace/remove';
import { markUntrackedFile } from '../../workspace/source-file';
import { changingRepository } from '../../workspace/worktrees';

async function removeMerged(context: TaskContext, work: string): Promise<void> {
  const { task, project } = context;
  if (!(await isInBase(context, work))) return;
  await setRef(project.path, ownRef(task.id, 'merged'), work);
  if (!(await removeWorkspace(context))) return;
  const { branch } = requireWorkspace(task);
  const hasNoLaterCommit = (await resolveRef(project.path, branchRef(branch))) === work;
  if (hasNoLaterCommit) await changingRepository(context, () => deleteBranch(project.path, branch));
}

/** Removes the worktree and the branch of merged work, provided that the base really has it. */
export async function cleanUpJob(context: JobContext<'clean-up'>): Promise<null> {
  const { phase } = context.task;
  await markUntrackedFile(context).catch((error: unknown) => {
    const message = `Its progress could not be written to your file: ${messageOf(error)}`;
    return tell(context, { kind: 'source-unwritten', message });
  });
  try {
    if (phase.name === 'merged') await removeMerged(context, phase.range.to);
  } catch (error) {
    throw new Error(`Merged, but its worktree could not be removed: ${messageOf(error)}`, { cause: error });
  }
  return null;
}

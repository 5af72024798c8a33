import { requireWorkspace } from '../../core/task';
import { pushBranch } from '../../git/remote';
import { remoteFor } from '../../git/repository';
import type { JobContext } from '../../state/services';
import { recordProgress } from '../../workspace/control-files';
import { jobWorktree } from '../../workspace/setup';

/** Records the items' progress, and pushes the branch if the settings say so and there is a remote. */
export async function pushJob(context: JobContext<'push'>): Promise<null> {
  const worktree = await jobWorktree(context);
  const { task, settings } = context;
  await recordProgress(task, worktree, 'Record progress');
  const remote = settings.push ? await remoteFor(worktree.repo, settings.base) : null;
  if (remote) await pushBranch(worktree.repo, remote, requireWorkspace(task).branch, worktree.supervision);
  return null;
}

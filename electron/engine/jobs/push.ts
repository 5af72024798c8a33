import { requireWorkspace } from '../../core/task';
import { pushBranch } from '../../git/remote';
import { pushRemoteFor } from '../../git/repository';
import type { JobContext } from '../../state/services';
import { jobWorktree } from '../../workspace/setup';
import { recordProgress } from '../../workspace/source-copy';

/** Records the items' progress, and pushes the branch if the settings say so and there is a remote. */
export async function pushJob(context: JobContext<'push'>): Promise<null> {
  const worktree = await jobWorktree(context);
  const { task, settings } = context;
  await recordProgress(task, worktree, 'Record progress');
  const remote = settings.push ? await pushRemoteFor(worktree.repo, settings.base) : null;
  if (remote) await pushBranch(worktree.repo, remote, requireWorkspace(task).branch, worktree.supervision);
  return null;
}

import { pullRequestBody } from '@shared/reports';
import { Refusal } from '@shared/refusal';
import { requireWorkspace } from '@shared/task';
import { openPullRequest, requireGh } from '../../forge/github';
import { pushBranch } from '../../git/remote';
import { remoteFor } from '../../git/repository';
import type { JobResult } from '../../core/types';
import { hideControlFiles, recordProgress } from '../../workspace/control-files';
import type { JobContext } from '../../state/services';
import { ensureWorktree, requireRepository } from '../../workspace/worktrees';
import { finalCommit } from './merge';

/** Records the items' progress, and pushes the branch if the settings say so and there is a remote. */
export async function publishJob(context: JobContext): Promise<JobResult> {
  const worktree = await ensureWorktree(context);
  const { task, settings, signal } = context;
  const { base, branch } = requireWorkspace(task);
  await hideControlFiles(context, worktree);
  await recordProgress(task, task.items, worktree, 'Record progress');
  const remote = settings.push ? await remoteFor(worktree.repo, base) : null;
  if (remote) await pushBranch(worktree.repo, remote, branch, signal);
  return { kind: 'done' };
}

export async function pullRequestJob(context: JobContext): Promise<JobResult> {
  const { task, signal } = context;
  const repo = requireRepository(context);
  const { base, branch } = requireWorkspace(task);
  const remote = await remoteFor(repo, base);
  if (!remote) throw new Refusal('The repository has no remote to push to. Add one with `git remote add origin URL`.');
  await requireGh();
  const head = await finalCommit(context);
  const verified = task.verified && task.evidence?.commit === head;
  await pushBranch(repo, remote, branch, signal);
  const request = { base, head: branch, title: task.title, body: pullRequestBody({ ...task, verified }) };
  return {
    kind: 'pull-request',
    head,
    url: task.pullRequest?.state === 'open' ? task.pullRequest.url : await openPullRequest(repo, request),
  };
}

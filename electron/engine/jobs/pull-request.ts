import { Refusal } from '@shared/refusal';
import { pullRequestBody } from '@shared/reports';
import type { Results } from '../../core/results';
import { requireWorkspace, withWorkspace } from '../../core/task';
import { openPullRequest, requireGh } from '../../forge/github';
import { pushBranch } from '../../git/remote';
import { remoteFor } from '../../git/repository';
import { supervisionOf, type JobContext } from '../../state/services';
import { finalCommit } from '../../workspace/final-commit';
import { requireRepository } from '../../workspace/worktrees';

export async function pullRequestJob(context: JobContext<'pull-request'>): Promise<Results['pull-request']> {
  const { task } = context;
  const repo = requireRepository(context);
  const { base, branch } = requireWorkspace(task);
  const remote = await remoteFor(repo, base);
  if (!remote) throw new Refusal('The repository has no remote to push to. Add one with `git remote add origin URL`.');
  await requireGh();
  const head = await finalCommit(context);
  await pushBranch(repo, remote, branch, supervisionOf(context));
  const { pullRequest } = task.delivery;
  if (pullRequest?.state === 'open') return { head, url: pullRequest.url };

  const asPushed = context.tasks.viewOf(withWorkspace(task, { head: { commit: head, hasEdits: false } }));
  const request = { base, head: branch, title: task.brief.title, body: pullRequestBody(asPushed) };
  return { head, url: await openPullRequest(repo, request, context.signal) };
}

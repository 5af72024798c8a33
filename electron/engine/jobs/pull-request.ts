import type { Task } from '@shared/model/task';
import { pullRequestBody } from '@shared/reports';
import { UNVERIFIED } from '@shared/task-view';
import type { Results } from '../../core/results';
import { refuse, requireWorkspace, stackedOn, withWorkspace } from '../../core/task';
import { checksProofOf } from '../../core/verification';
import { defaultForge, requireGh } from '../../forge/gh';
import { changeBase, openPullRequest } from '../../forge/pull-requests';
import { isSameRepository, repositoryAt } from '../../formats/repository-address';
import { pushBranch, pushCommit } from '../../git/remote';
import { pushRemoteFor, remoteUrl } from '../../git/repository';
import { supervisionOf, type JobContext } from '../../state/services';
import { groundRef, requireCaughtUp } from '../../workspace/base';
import { finalCommit } from '../../workspace/final-commit';
import { requireRepository } from '../../workspace/worktrees';

type Context = JobContext<'pull-request'>;

/** Who owns the remote, if that is another repository than the one which gets the pull request. */
async function forkOwner(repo: string, remote: string): Promise<string | null> {
  const address = repositoryAt(await remoteUrl(repo, remote));
  return address && !isSameRepository(address, await defaultForge(repo)) ? address.owner : null;
}

/** The unmerged tasks that this one is stacked on. Each needs a pull request before this one has its first. */
async function tasksBelow({ task, tasks }: Context): Promise<Task[]> {
  const below = await Promise.all(stackedOn(task).map((id) => tasks.get(id)));
  const without = below.find(({ delivery }) => !delivery.pullRequest);
  if (without) refuse(`It builds on "${without.brief.title}", which has no pull request. Open one for that first.`);
  return below;
}

/** A branch on the remote that holds just what the task is stacked on, so that its pull request shows its own work. */
async function branchBelow(context: Context, remote: string, [only]: Task[]): Promise<string> {
  const { task, project } = context;
  const [layer, another] = task.stack?.on ?? [];
  const pushed = only?.delivery.pullRequest;
  if (only && !another && pushed?.state === 'open' && pushed.head === layer?.commit)
    return requireWorkspace(only).branch;
  const branch = `${requireWorkspace(task).branch}-below`;
  await pushCommit(project.path, remote, { commit: groundRef(context), branch }, supervisionOf(context));
  return branch;
}

/** Nothing leaves the machine unasked that is unproven, or that a card below has kept back. */
function requireProven(task: Task, head: string, below: Task[]): void {
  if (head !== checksProofOf(task)?.commit) refuse(`Nothing was pushed, since ${UNVERIFIED['work-changed']}.`);
  const isPushed = ({ id, delivery }: Task): boolean =>
    task.stack?.on.some((layer) => layer.id === id && layer.commit === delivery.pullRequest?.head) === true;
  const behind = below.find((other) => !isPushed(other));
  if (behind)
    refuse(`Nothing was pushed, since it builds on work of "${behind.brief.title}" that is not pushed. Push both.`);
}

function bodyOf({ task, tasks }: Context, head: string, below: Task[]): string {
  const asPushed = tasks.viewOf(withWorkspace(task, { head: { commit: head, hasEdits: false } }));
  const urls = below.map(({ delivery }) => delivery.pullRequest?.url).join(' and ');
  return [urls && `This was opened on top of ${urls}.`, pullRequestBody(asPushed)].filter(Boolean).join('\n\n');
}

export async function pullRequestJob(context: Context): Promise<Results['pull-request']> {
  const { task } = context;
  const repo = requireRepository(context);
  const { base, branch } = requireWorkspace(task);
  const remote = await pushRemoteFor(repo, base);
  if (!remote) refuse('The repository has no remote to push to. Add one with `git remote add origin URL`.');
  await requireGh();
  const below = await tasksBelow(context);
  const owner = await forkOwner(repo, remote);
  const head = await finalCommit(context);
  await requireCaughtUp(context, head);
  if (context.job.isAutomatic) requireProven(task, head, below);
  await pushBranch(repo, remote, branch, supervisionOf(context));
  // The base of a pull request has to be upstream, where a fork's branches are not.
  const into = below.length > 0 && !owner ? await branchBelow(context, remote, below) : base;

  const { pullRequest, lastPush } = task.delivery;
  if (pullRequest?.state === 'open') {
    if (into !== (lastPush?.into ?? base)) await changeBase(repo, pullRequest.url, into);
    return { head, into, url: pullRequest.url };
  }
  const from = owner ? `${owner}:${branch}` : branch;
  const request = { base: into, head: from, title: task.brief.title, body: bodyOf(context, head, below) };
  return { head, into, url: await openPullRequest(repo, request, context.signal) };
}

import type { ProofResult } from '@shared/model/proof';
import type { PullRequest } from '@shared/model/task';
import { Refusal } from '@shared/refusal';
import { MINUTE } from '@shared/settings';
import { clip } from '@shared/text';
import { formatClock } from '@shared/time';
import type { PullRequestNews } from '../core/events';
import { isFollowing } from '../core/goal';
import { furtherProofOf } from '../core/verification';
import { ciFailures, ciJobs, ciResult } from '../forge/ci';
import { commentsOn } from '../forge/comments';
import { forgeAt, limitLiftsAt, RateLimited, type Forge } from '../forge/gh';
import { numberOf, standingOf, type Standing } from '../forge/pull-requests';
import { isAncestor, resolveRef } from '../git/refs';
import { keepTold } from '../state/notices';
import type { TaskContext } from '../state/services';

/** GitHub allows 5,000 requests an hour. So what shows no sign of change is asked about only this often. */
const FRESH_MS = 10 * MINUTE;

interface Look {
  /** That of the local branch. */
  tip: string | undefined;
  /** Nobody has asked for it. */
  isRoutine: boolean;
}

type Answers = Pick<PullRequestNews, 'ci' | 'comments'> & { at: number; about: string };

async function seeCi({ task }: TaskContext, forge: Forge, commit: string): Promise<ProofResult> {
  const jobs = await ciJobs(forge, commit);
  const result = ciResult(jobs);
  if (result.status !== 'failed') return result;
  const known = furtherProofOf(task, 'ci');
  const isKnown = known?.commit === commit && known.summary === result.summary;
  return { ...result, output: isKnown ? known.output : await ciFailures(forge, jobs) };
}

/** A commit that builds on the latest push is somebody else's, even if it has been fetched. */
const wasPushedBefore = async (repo: string, commit: string, head: string): Promise<boolean> =>
  (await resolveRef(repo, `${commit}^{commit}`)) !== null && !(await isAncestor(repo, head, commit));

/** Asks GitHub about pull requests, within its rate limits. */
export class PullRequestWatcher {
  private readonly answers = new Map<string, Answers>();
  /** For each host, when its rate limit lifts. */
  private readonly limits = new Map<string, number>();

  /** Reports to the task. If it is followed, its card says when that is not possible. */
  async look(context: TaskContext, pullRequest: PullRequest, look: Look): Promise<void> {
    const { task, tasks, project } = context;
    const isFollowed = isFollowing(task, tasks.contextFor(task));
    const forge = forgeAt(project.path, pullRequest.url);
    const isLimited = (): boolean => (this.limits.get(forge.host) ?? 0) > Date.now();
    let trouble: string | null = null;
    try {
      if (!isLimited()) await this.report(context, forge, pullRequest, look);
    } catch (error) {
      if (error instanceof RateLimited) this.limits.set(forge.host, await limitLiftsAt(forge));
      else if (!isFollowed || !(error instanceof Refusal)) throw error;
      trouble = `The pull request could not be looked at, and is tried again every minute. ${clip(error.message, 300)}`;
    }
    if (isLimited())
      trouble = `GitHub's rate limit is spent. The pull request is looked at again at ${formatClock(this.limits.get(forge.host) ?? 0)}.`;
    await keepTold(context, 'not-followed', isFollowed ? trouble : null);
  }

  private async report(context: TaskContext, forge: Forge, pullRequest: PullRequest, look: Look): Promise<void> {
    const { task, tasks } = context;
    const seen = { type: 'pull-request-seen', lastJobId: task.queue.lastJobId, tip: look.tip ?? null } as const;
    // One that was merged stays so, and is not asked about again.
    if (pullRequest.state === 'merged') {
      await tasks.dispatch(task.id, { ...seen, state: 'merged', into: task.delivery.lastPush?.into ?? null });
      return;
    }
    const standing = await standingOf(forge.cwd, pullRequest.url);
    const isFollowed = standing.state === 'open' && isFollowing(task, tasks.contextFor(task));
    if (!isFollowed) this.answers.delete(task.id);
    const news = isFollowed ? await this.news(context, forge, pullRequest, standing, look) : undefined;
    await tasks.dispatch(task.id, { ...seen, state: standing.state, into: standing.baseRefName || null, news });
  }

  private async news(
    context: TaskContext,
    forge: Forge,
    { url, head }: PullRequest,
    { headRefOid, mergeable, updatedAt }: Standing,
    { isRoutine }: Look,
  ): Promise<PullRequestNews> {
    const about = `${head} ${updatedAt}`;
    const last = this.answers.get(context.task.id);
    const fresh = isRoutine && last?.about === about && Date.now() - last.at < FRESH_MS ? last : undefined;
    const ci = fresh?.ci.status === 'passed' ? fresh.ci : await seeCi(context, forge, head);
    const comments = fresh?.comments ?? (await commentsOn(forge, numberOf(url)));
    this.answers.set(context.task.id, { about, at: fresh?.at ?? Date.now(), ci, comments });
    // For a moment after a push, GitHub still names the commit before it.
    const isPushedByOthers = headRefOid !== head && !(await wasPushedBefore(forge.cwd, headRefOid, head));
    return { ci, comments, isPushedByOthers, isConflicting: headRefOid === head && mergeable === 'CONFLICTING' };
  }
}

// What has happened to a task's pull request.
import type { ReviewComment } from '@shared/model/following';
import type { ProofResult } from '@shared/model/proof';
import type { PullRequest, Task } from '@shared/model/task';
import { PROOFS } from '@shared/proofs';
import { count } from '@shared/text';
import { advance } from '../advance';
import { withCommentsSent } from '../commands/following';
import type { Observation, PullRequestNews } from '../events';
import { isFollowing } from '../goal';
import { withOperation, withProblem } from '../jobs';
import { updatedByApp } from '../phases/finished';
import { requireWorkspace, stackedOn, update } from '../task';
import { markedDone, reopenedByApp, withConsent, withFeedback } from '../transitions';
import type { Context } from '../types';
import { isAsChecked, withProof } from '../verification';

type Seen = Extract<Observation, { type: 'pull-request-seen' }>;

const toBuilder = (task: Task): Task => reopenedByApp(withConsent(task), { name: 'build' });

function withComments(task: Task, seen: PullRequestNews['comments']): Task {
  const known = task.following?.comments ?? [];
  const comments = seen.map((comment) => ({
    ...comment,
    isSent: known.some(({ id, isSent }) => isSent && id === comment.id),
  }));
  return JSON.stringify(comments) === JSON.stringify(known) ? task : update(task, { following: { comments } });
}

function withCi(task: Task, commit: string, { status, summary, output = '' }: ProofResult): Task {
  const known = task.proofs.find((proof) => proof.kind === 'ci');
  const proof = { kind: 'ci' as const, commit, status, summary, output };
  if (JSON.stringify(known) === JSON.stringify(proof)) return task;
  const proven = withProof(task, proof);
  const { problem } = task.delivery;
  // Somebody has run it again.
  const delivery = { problem: status !== 'failed' && problem?.kind === 'ci-failed' ? null : problem };
  const returns = status === 'passed' ? { ...task.loop.returns, ci: 0 } : task.loop.returns;
  return update(proven, { delivery, loop: { returns } });
}

function afterFailedCi(task: Task, commit: string, { summary, output = '' }: ProofResult): Task {
  const fixes = task.loop.returns?.ci ?? 0;
  if (task.following?.failedCommit === commit)
    return withProblem(task, 'ci-failed', `${summary} The agent found nothing to change.`);
  if (fixes >= (PROOFS.ci.returns ?? 0))
    return withProblem(task, 'ci-failed', `${summary} That is after ${count(fixes, 'attempt')} to fix it.`);
  const counted = update(task, {
    loop: { returns: { ...task.loop.returns, ci: fixes + 1 } },
    following: { failedCommit: commit },
  });
  const feedback = `The work is in a pull request. ${summary}\n\n${output}\n\nPut that right, and claim again. If the cause is not in this work, change nothing, say why in the handover, and claim again too.`;
  return toBuilder(withFeedback(counted, feedback));
}

const asksForWork = ({ mayWrite, isApproval, isSent }: ReviewComment): boolean => mayWrite && !isApproval && !isSent;

/** One thing at a time goes back into the loop. The rest is seen again after the next push. */
function answering(task: Task, { head }: PullRequest, news: PullRequestNews): Task {
  if (news.isPushedByOthers) {
    const message = 'Somebody else has pushed to the pull request. Pull that in the worktree, then follow it again.';
    return withProblem(task, 'following-ended', message);
  }
  // What a stacked one conflicts with is the card below, which has its own way of reaching this one.
  if (news.isConflicting && stackedOn(task).length === 0) {
    const message = 'The pull request keeps conflicting with its base. Resolve that, then follow it again.';
    return updatedByApp(task, 'pull-request') ?? withProblem(task, 'following-ended', message);
  }
  const asked = task.following?.comments?.filter(asksForWork) ?? [];
  if (asked.length > 0) return toBuilder(withCommentsSent(task, asked));
  return news.ci.status === 'failed' ? afterFailedCi(task, head, news.ci) : task;
}

function followed(before: Task, pullRequest: PullRequest, news: PullRequestNews, context: Context): Task {
  const task = withCi(withComments(before, news.comments), pullRequest.head, news.ci);
  const { phase, stop, workspace, delivery } = task;
  // Work that a person has in hand is theirs.
  const isAsPushed = isAsChecked(task) && workspace?.head?.commit === pullRequest.head;
  const isEnded = delivery.problem !== null && delivery.problem.kind !== 'ci-failed';
  if (phase.name !== 'finished' || stop || isEnded || !isAsPushed) return task;
  const answered = answering(task, pullRequest, news);
  if (answered.phase !== phase) return advance(answered, context);
  const isSameProblem = delivery.problem !== null && answered.delivery.problem?.kind === delivery.problem.kind;
  return isSameProblem ? task : answered;
}

function mergedThere(before: Task, task: Task, { head }: PullRequest, { tip, into }: Seen): Task {
  const { base } = requireWorkspace(task);
  const isElsewhere = into !== null && into !== base;
  if (!isElsewhere && (tip === null || tip === head)) return withOperation(markedDone(task), { step: 'update-base' });
  if (task === before) return task;
  const message = isElsewhere
    ? `The pull request was merged into ${into}, and not into ${base}. This card is done once ${base} has its work.`
    : 'The pull request was merged without the latest commits. Merge them, or open another.';
  return withProblem(task, 'pull-request-behind', message);
}

export function pullRequestSeen(before: Task, seen: Seen, context: Context): Task {
  const known = before.delivery.pullRequest;
  if (!known) return before;
  const { state, into, news } = seen;
  // A person may have given it another base on GitHub, which matters once it is merged there.
  const { lastPush } = before.delivery;
  const delivery = {
    pullRequest: { ...known, state },
    lastPush: lastPush && { ...lastPush, into: into ?? lastPush.into },
  };
  const task = state === known.state ? before : update(before, { delivery });
  if (state === 'merged') return mergedThere(before, task, known, seen);
  return news && isFollowing(task, context) ? followed(task, known, news, context) : task;
}

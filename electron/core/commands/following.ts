import type { ReviewComment } from '@shared/model/following';
import type { Task } from '@shared/model/task';
import { isOutdated } from '@shared/task-view';
import { fenced } from '@shared/text';
import { advance } from '../advance';
import { withoutNotices } from '../notices';
import { beginOperation } from '../operations';
import { hasJobs } from '../status';
import { isMerged, refuse, update } from '../task';
import { withConsent, withNote } from '../transitions';
import type { Context } from '../types';
import { isAsChecked, verificationOf } from '../verification';
import { reopened, verify } from './rework';

/** Following begins with the proofs, if they are out of date, and then a push of whatever the pull request lacks. */
export function follow(before: Task, isChosen: boolean, context: Context): Task {
  if (isMerged(before)) refuse('The task is merged already.');
  const isOpen = before.delivery.pullRequest?.state === 'open';
  const task = update(withoutNotices(before, 'not-followed'), { following: { isChosen, failedCommit: undefined } });
  if (!isChosen) return task;
  if (isOpen && hasJobs(task)) return task;
  if (task.phase.name !== 'finished') refuse('Only finished work that waits in Review can be followed.');
  const loop = { updates: 0, returns: { ...task.loop.returns, ci: 0 } };
  const afresh = update(task, { loop, delivery: { problem: null } });
  if (!isAsChecked(task) || isOutdated(verificationOf(task, context))) return advance(verify(afresh, context), context);
  const isPushed = isOpen && task.delivery.pullRequest?.head === task.workspace?.head?.commit;
  return isPushed ? advance(afresh, context) : beginOperation(afresh, { step: 'pull-request' }, context);
}

export function withCommentsSent(task: Task, sent: ReviewComment[]): Task {
  const quoted = sent.map(({ author, place, text }) => `${author}${place ? `, on ${place}` : ''}:\n\n${fenced(text)}`);
  const note = `Reviewers of the pull request wrote this. Make the changes that it asks for, if it asks for any.\n\n${quoted.join('\n\n')}`;
  const comments = task.following?.comments?.map((comment) =>
    sent.some(({ id }) => id === comment.id) ? { ...comment, isSent: true } : comment,
  );
  return withNote(update(task, { following: { comments } }), note);
}

/** A person has read the comment, and passes it on. */
export function sendComment(task: Task, id: string, context: Context): Task {
  const comment = task.following?.comments?.find((each) => each.id === id);
  if (!comment) refuse(`The pull request has no comment "${id}".`);
  if (comment.isSent) refuse('An agent has been given that comment already.');
  return withCommentsSent(reopened(withConsent(task), context), [comment]);
}

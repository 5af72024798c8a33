import type { Task } from '@shared/model/task';
import type { Observation } from '../events';
import { withOperation, withProblem } from '../jobs';
import { withNotice, withoutNotices } from '../notices';
import { merged } from '../operations';
import { hasJobs } from '../status';
import { isFinished, isMerged, requireWorkspace, update, withWorkspace } from '../task';
import { markedDone } from '../transitions';
import type { Context } from '../types';
import { checksProofOf } from '../verification';

type ObservationOf<Type> = Extract<Observation, { type: Type }>;

function baseSeen(before: Task, { base, conflicts, inBase }: ObservationOf<'base-seen'>, context: Context): Task {
  const workspace = requireWorkspace(before);
  if (base !== workspace.base) return before;
  // A branch that holds no work is in its base too, and edits in the worktree are work that the base lacks.
  const wasMergedByHand = inBase && isFinished(before) && checksProofOf(before) !== undefined;
  if (inBase && (inBase.isOwnMerge || (wasMergedByHand && !workspace.head?.hasEdits)))
    return merged(before, { from: inBase.from, to: inBase.to }, context);
  const message = `${base} has the branch, but the worktree holds changes that are not committed. It stays until you merge or remove them.`;
  const task = wasMergedByHand
    ? withNotice(before, { kind: 'merged-with-draft', message })
    : withoutNotices(before, 'merged-with-draft');
  return conflicts.join() === workspace.conflicts.join() ? task : withWorkspace(task, { conflicts });
}

function pullRequestSeen(before: Task, { state, tip }: ObservationOf<'pull-request-seen'>): Task {
  const known = before.delivery.pullRequest;
  if (!known) return before;
  const task = state === known.state ? before : update(before, { delivery: { pullRequest: { ...known, state } } });
  if (state !== 'merged') return task;
  if (tip === null || tip === known.head) return withOperation(markedDone(task), { step: 'update-base' });
  if (task === before) return task;
  const message = 'The pull request was merged without the latest commits. Merge them, or open another.';
  return withProblem(task, 'pull-request-behind', message);
}

export function onObservation(task: Task, observation: Observation, context: Context): Task {
  if (!isWatched(task) || observation.lastJobId !== task.queue.lastJobId) return task;
  switch (observation.type) {
    case 'head-seen': {
      const [seen, known] = [observation.head, task.workspace?.head];
      const isSame = seen.commit === known?.commit && seen.hasEdits === known.hasEdits;
      return isSame ? task : withWorkspace(task, { head: seen });
    }
    case 'base-seen':
      return baseSeen(task, observation, context);
    case 'pull-request-seen':
      return pullRequestSeen(task, observation);
  }
}

/** Whether what happens outside the app can matter to the task just now. */
export const isWatched = (task: Task): boolean =>
  task.workspace !== null && !isMerged(task) && task.deletedAt === null && !hasJobs(task);

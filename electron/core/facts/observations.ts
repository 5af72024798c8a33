import type { Task } from '@shared/model/task';
import type { Observation } from '../events';
import { withNotice, withoutNotices } from '../notices';
import { merged } from '../operations';
import { hasJobs } from '../status';
import { isFinished, isMerged, requireWorkspace, withWorkspace } from '../task';
import type { Context } from '../types';
import { checksProofOf } from '../verification';
import { pullRequestSeen } from './pull-request';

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
      return pullRequestSeen(task, observation, context);
  }
}

/** Whether what happens outside the app can matter to the task just now. */
export const isWatched = (task: Task): boolean =>
  task.workspace !== null && !isMerged(task) && task.deletedAt === null && !hasJobs(task);

import type { Task } from '@shared/model/task';
import type { Observation } from '../core/events';
import { stackedOn } from '../core/task';
import { checksProofOf } from '../core/verification';
import { headHistory } from '../git/branch';
import { previewMerge } from '../git/conflicts';
import { branchRef, resolveRef } from '../git/refs';
import { differsFrom } from '../git/status';
import { uncancellable } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { isInBase, mergeRefs, rangeInBase } from '../workspace/base';
import { realConflicts } from '../workspace/source-file';
import { existingWorktree } from '../workspace/worktrees';

/** A look must not hang on a slow filter, since commands wait for it. */
const LOOK_LIMIT_MS = 10_000;

/** The tip of the task's branch, and whether its worktree has changed since. */
export async function seeHead(context: TaskContext, tip: string): Promise<Observation> {
  const worktree = existingWorktree(context);
  const hasEdits = worktree !== null && (await differsFrom(uncancellable(worktree, LOOK_LIMIT_MS), tip));
  return { type: 'head-seen', lastJobId: context.task.queue.lastJobId, head: { commit: tip, hasEdits } };
}

/** A deleted branch proves nothing until a job has made it again. That of a pull request may go because it is merged. */
export function seeBranchGone({ workspace, delivery, queue }: Task): Observation | null {
  if (!workspace?.head || delivery.pullRequest) return null;
  return { type: 'head-seen', lastJobId: queue.lastJobId, head: { ...workspace.head, hasEdits: true } };
}

/** A branch that was reset to its base is in the base too, though nothing has landed. */
async function standsForWork(context: TaskContext, tip: string): Promise<boolean> {
  const checked = checksProofOf(context.task)?.commit;
  const worktree = existingWorktree(context);
  const made = worktree
    ? headHistory(worktree).filter(({ action }) => /^(?:commit|cherry-pick)|\(pick\)/.test(action))
    : [];
  return !checked || checked === tip || made.some(({ commit }) => commit === tip) || isInBase(context, checked);
}

/** How the task's work stands to its base: in it already, or in conflict with it. Null if there is no work to compare. */
export async function seeBase(context: TaskContext, tip: string | undefined): Promise<Observation | null> {
  const { task, project, settings } = context;
  // A merge that was interrupted leaves a problem on the card, and may have gone through all the same.
  const ownMerge = task.delivery.problem && (await resolveRef(project.path, mergeRefs(task).work));
  const work = tip ?? ownMerge;
  if (!work) return null;
  const seen = { type: 'base-seen', lastJobId: task.queue.lastJobId, base: settings.base } as const;
  if ((await isInBase(context, work)) && (work === ownMerge || (await standsForWork(context, work))))
    return { ...seen, conflicts: [], inBase: { ...(await rangeInBase(context, work)), isOwnMerge: work === ownMerge } };
  // It meets the base once the work below it has.
  if (stackedOn(task).length > 0) return { ...seen, conflicts: [], inBase: null };
  const { conflicts } = await previewMerge(project.path, branchRef(settings.base), work);
  // GitHub cannot settle an imported file, so a pull request needs its branch updated.
  const isOnGitHub = task.delivery.pullRequest?.state === 'open';
  return { ...seen, conflicts: isOnGitHub ? conflicts : realConflicts(task, conflicts), inBase: null };
}

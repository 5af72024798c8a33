import type { CommitRange } from '@shared/model/phase';
import type { Task } from '@shared/model/task';
import { count } from '@shared/text';
import { isMerged, ownItems, refuse, requireWorkspace, workBelow } from '../core/task';
import type { RunStore } from '../db/run-store';
import { holdsWork } from '../git/merge';
import { branchRef, branchTips, countCommits, isAncestor, mergeBase, ownRef, resolveRef } from '../git/refs';
import { holdsDropped } from '../git/stack';
import { differsFrom } from '../git/status';
import type { TaskContext } from '../state/services';
import { existingWorktree } from './worktrees';

/** Before a merge moves the base, it records the branch's tip and the commit that it made of it under these refs. */
export const mergeRefs = ({ id }: Task): { work: string; result: string } => ({
  work: ownRef(id, 'landed-work'),
  result: ownRef(id, 'landing'),
});

export async function requireBaseTip({ project, settings: { base } }: TaskContext): Promise<string> {
  const tip = await resolveRef(project.path, branchRef(base));
  return tip ?? refuse(`The base branch ${base} no longer exists. Give the task another in its settings.`);
}

/** Whatever the task's own work is measured from: the work that it is stacked on, or else its base. */
export const groundRef = ({ task, settings }: TaskContext): string => workBelow(task) ?? branchRef(settings.base);

/** Whether `tip` still stands on an earlier stack, as after a rewind. */
async function isBehindStack({ task: { stack }, project, settings }: TaskContext, tip: string): Promise<boolean> {
  if (!stack) return false;
  const base = branchRef(settings.base);
  return !(await isAncestor(project.path, stack.commit, tip)) || holdsDropped(project.path, tip, stack, base);
}

/** Such a branch would deliver old work of other tasks as its own. */
export async function requireCaughtUp(context: TaskContext, tip: string): Promise<void> {
  if (await isBehindStack(context, tip))
    refuse(
      'Its branch still holds older work of the cards below it. Set it going or run its checks, which brings it up to date.',
    );
}

/** Where the task's own work on `tip` begins. */
export async function startOfWork(context: TaskContext, tip: string): Promise<string> {
  const { task, project } = context;
  // A branch that has yet to catch up holds an older stack, even if the base has all that work by now.
  const isBehind = await isBehindStack(context, tip);
  const ground = isBehind ? (task.stack?.cut?.bridge ?? task.stack?.commit) : workBelow(task);
  return mergeBase(project.path, ground ?? (await requireBaseTip(context)), tip);
}

/** The commits that these reach are not the task's own. */
export const othersWork = ({ task, settings }: TaskContext): string[] => [
  branchRef(settings.base),
  ...(task.stack ? [task.stack.cut?.bridge ?? task.stack.commit] : []),
];

/** Whether the base has all the changes of `work`: through the merge that the app made of it, or by its content. */
export async function isInBase({ project, task, settings }: TaskContext, work: string): Promise<boolean> {
  const base = branchRef(settings.base);
  const refs = mergeRefs(task);
  const wasMerged = (await resolveRef(project.path, refs.work)) === work;
  return (wasMerged && (await isAncestor(project.path, refs.result, base))) || holdsWork(project.path, base, work);
}

/** The commit on which the task's first run began. */
const firstCommit = async (runs: RunStore, { id }: Task): Promise<string | null> =>
  (await runs.ofTasks([id])).find(({ startCommit }) => startCommit)?.startCommit ?? null;

/** The commits that `work` added to the base, which has them now. */
export async function rangeInBase({ project, task, settings, runs }: TaskContext, work: string): Promise<CommitRange> {
  const forkPoint = await mergeBase(project.path, branchRef(settings.base), work);
  if (forkPoint !== work) return { from: forkPoint, to: work };
  // After a true merge the fork point is the work itself, so the first run's commit has to stand in.
  return { from: (await firstCommit(runs, task)) ?? work, to: work };
}

export async function hasUnmergedWork(context: TaskContext): Promise<boolean> {
  const { task, project } = context;
  if (!task.workspace || isMerged(task)) return false;
  if (ownItems(task).some(({ isolated }) => isolated)) return true;
  const tip = await resolveRef(project.path, branchRef(task.workspace.branch));
  const worktree = existingWorktree(context);
  if (worktree && (!tip || (await differsFrom(worktree, tip)))) return true;
  return tip !== null && !(await isInBase(context, tip));
}

/** Where the task's branch left its base. Null if that cannot be told. */
async function forkPointOf({ task, project, runs }: TaskContext): Promise<string | null> {
  const { branch, base } = requireWorkspace(task);
  const tips = await branchTips(project.path);
  if (tips.has(base) && tips.has(branch)) return mergeBase(project.path, branchRef(base), branchRef(branch));
  return firstCommit(runs, task);
}

/** Why the task cannot have this base: a merge would bring along work of the old one. Null if it can. */
export async function objectionToBase(context: TaskContext, base: string): Promise<string | null> {
  const { task, project } = context;
  if (!task.workspace || task.workspace.base === base || isMerged(task)) return null;
  const forkPoint = await forkPointOf(context);
  if (!forkPoint || (await holdsWork(project.path, branchRef(base), forkPoint))) return null;
  const missing = await countCommits(project.path, branchRef(base), forkPoint);
  const oldBase = task.workspace.base;
  return (
    `The task's branch holds ${count(missing, 'commit')} of ${oldBase} that ${base} lacks, and a merge would bring ` +
    `${missing === 1 ? 'it' : 'them'} along. Merge ${oldBase} into ${base} first, or add a new task for ${base}.`
  );
}

// Puts a stacked task on top of those that it waits for, and keeps it there.
import type { Layer, Stack } from '@shared/model/stack';
import { isAgentStep, STEPS } from '@shared/steps';
import { blockIn, heldUpBy, needsRestacking } from '../core/dependencies';
import { stackedOn } from '../core/task';
import { isMerging, previewMerge } from '../git/conflicts';
import { branchRef, isAncestor, mergeBase, ownRef, resolveRef, setRef } from '../git/refs';
import { combine, flattenOnto, holdsDropped, inPlaceOf } from '../git/stack';
import type { Worktree } from '../git/worktree';
import { footingFor } from '../state/footing';
import type { JobContext, TaskContext } from '../state/services';
import { Halt } from '../support/errors';
import { requireBaseTip } from './base';
import { commitHandWork } from './final-commit';
import { MERGE_OF_STACK, mergeOthersWork } from './merge-in';
import { changingWhole, savedName } from './rescue';
import { requireRepository } from './worktrees';

/** How much of the base a stack needs: all of it for work that has been merged, or else what the branch has already. */
async function partOfBase(context: TaskContext, on: Layer[]): Promise<string[]> {
  const { task, project } = context;
  const baseTip = await requireBaseTip(context);
  if (on.length === 0 || on.some(({ commit }) => commit === null)) return [baseTip];
  const tip = task.workspace && (await resolveRef(project.path, branchRef(task.workspace.branch)));
  return tip ? [await mergeBase(project.path, baseTip, tip)] : [];
}

/** Each time that this task, or one below it, has stopped waiting for unmerged work that it held. */
async function timesCut({ task, job, tasks }: JobContext, on: Layer[]): Promise<string[]> {
  const below = await Promise.all(on.map(({ id }) => tasks.get(id)));
  const earlier = [task, ...below].flatMap(({ stack }) => stack?.cut?.times ?? []);
  const dropsWork = stackedOn(task).some((id) => !on.some((layer) => layer.id === id));
  return [...new Set([...earlier, ...(dropsWork ? [`${task.id}/${job.id}`] : [])])];
}

async function makeStack(context: JobContext, on: Layer[]): Promise<Stack> {
  const { id, stack: old } = context.task;
  const repo = requireRepository(context);
  const commits = [...on.flatMap(({ commit }) => commit ?? []), ...(await partOfBase(context, on))];
  const { commit: combined, clashes } = await combine(repo, commits);
  const times = await timesCut(context, on);
  // In the history of a branch that lacks it, dropped work would count as merged and reverted. It may yet be wanted.
  const isCut = times.length > (old?.cut?.times.length ?? 0);
  const commit = old && !isCut ? await inPlaceOf(repo, old.commit, combined) : combined;
  const bridge = old && times.length > 0 ? await inPlaceOf(repo, old.cut?.bridge ?? old.commit, commit) : commit;
  await setRef(repo, ownRef(id, 'stack'), bridge);
  return { on, commit, clashes, cut: times.length > 0 ? { times, bridge } : undefined };
}

/** The job's context, once the task's stack holds the latest verified work of those that it waits for. */
export async function restacked<Job extends JobContext>(context: Job): Promise<Job> {
  const { task, job, tasks, signal } = context;
  if (task.brief.after.length === 0 && !task.stack) return context;
  const footing = await footingFor(tasks, task);
  // One of them has been taken up again in the moment since the scheduler looked.
  if (footing.kind !== 'ready' && !task.workspace) throw new Halt(blockIn(footing) ?? heldUpBy(footing.why));
  if (footing.kind !== 'ready' || !needsRestacking(task, footing.on)) return context;
  const stack = await makeStack(context, footing.on);
  const stacked = await tasks.dispatch(task.id, { type: 'stacked', jobId: job.id, stack });
  signal.throwIfAborted();
  return { ...context, task: stacked };
}

/** Returns whether the branch has the commit now. Conflicts are left for a builder. */
async function mergeIn(context: JobContext, worktree: Worktree, commit: string): Promise<boolean> {
  const { task, job, tasks, signal } = context;
  if (await isAncestor(worktree.path, commit, 'HEAD')) return true;
  const tip = await commitHandWork(context, worktree);
  const onlyReads = isAgentStep(job.step) && STEPS[job.step].access === 'read';
  if (onlyReads && (await previewMerge(worktree.path, tip, commit)).conflicts.length > 0) return false;
  const conflicts = await mergeOthersWork(context, worktree, commit, MERGE_OF_STACK);
  if (conflicts.length > 0) await tasks.dispatch(task.id, { type: 'restack-conflicted', jobId: job.id, conflicts });
  signal.throwIfAborted();
  return conflicts.length === 0;
}

/** Brings the branch up to date with the task's stack, if it is not. */
export async function catchUpWithStack(context: JobContext, worktree: Worktree): Promise<void> {
  const { task, settings } = context;
  if (!task.stack || isMerging(worktree)) return;
  const { commit, cut } = task.stack;
  if (!cut || !(await holdsDropped(worktree.path, 'HEAD', task.stack, branchRef(settings.base))))
    return void (await mergeIn(context, worktree, commit));
  if (!(await mergeIn(context, worktree, cut.bridge))) return;
  const flatten = (): Promise<void> => flattenOnto(worktree, commit, task.brief.title);
  await changingWhole(context, worktree, savedName('before-merge'), flatten);
}

// Puts a stacked task on top of those that it waits for, and keeps it there.
import type { Layer, Stack } from '@shared/model/stack';
import { isAgentStep, STEPS } from '@shared/steps';
import { blockIn, heldUpBy, needsRestacking } from '../core/dependencies';
import { isMerging, previewMerge } from '../git/conflicts';
import { mergeInto } from '../git/merge';
import { branchRef, isAncestor, mergeBase, ownRef, resolveRef, setRef } from '../git/refs';
import { combine, inPlaceOf } from '../git/stack';
import type { Worktree } from '../git/worktree';
import { footingFor } from '../state/footing';
import type { JobContext, TaskContext } from '../state/services';
import { Halt } from '../support/errors';
import { requireBaseTip } from './base';
import { commitHandWork } from './final-commit';
import { changingWhole, savedName } from './rescue';
import { forgetSetup } from './setup-record';
import { settleSource } from './source-file';
import { requireRepository } from './worktrees';

/** How much of the base a stack needs: all of it for work that has been merged, or else what the branch has already. */
async function partOfBase(context: TaskContext, on: Layer[]): Promise<string[]> {
  const { task, project } = context;
  const baseTip = await requireBaseTip(context);
  if (on.length === 0 || on.some(({ commit }) => commit === null)) return [baseTip];
  const tip = task.workspace && (await resolveRef(project.path, branchRef(task.workspace.branch)));
  return tip ? [await mergeBase(project.path, baseTip, tip)] : [];
}

async function makeStack(context: TaskContext, on: Layer[]): Promise<Stack> {
  const { task } = context;
  const repo = requireRepository(context);
  const combined = await combine(repo, [
    ...on.flatMap(({ commit }) => commit ?? []),
    ...(await partOfBase(context, on)),
  ]);
  const commit = task.stack ? await inPlaceOf(repo, task.stack.commit, combined.commit) : combined.commit;
  await setRef(repo, ownRef(task.id, 'stack'), commit);
  return { on, commit, clashes: combined.clashes };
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

/** Merges the stack into the branch, if that lacks it. Conflicts are left for a builder. */
export async function catchUpWithStack(context: JobContext, worktree: Worktree): Promise<void> {
  const { task, job, tasks, signal } = context;
  const commit = task.stack?.commit;
  if (!commit || isMerging(worktree) || (await isAncestor(worktree.path, commit, 'HEAD'))) return;
  const tip = await commitHandWork(context, worktree);
  const onlyReads = isAgentStep(job.step) && STEPS[job.step].access === 'read';
  if (onlyReads && (await previewMerge(worktree.path, tip, commit)).conflicts.length > 0) return;
  await forgetSetup(worktree);
  const settle = (conflicts: string[]): Promise<string[]> => settleSource(task, worktree, commit, conflicts);
  const merge = (): Promise<string[]> => mergeInto(worktree, commit, 'Merge the work below', settle);
  const conflicts = await changingWhole(context, worktree, savedName('before-merge'), merge);
  if (conflicts.length > 0) await tasks.dispatch(task.id, { type: 'restack-conflicted', jobId: job.id, conflicts });
  signal.throwIfAborted();
}

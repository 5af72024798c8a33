import { join } from 'node:path';
import type { PlanFile, Proposal } from '@shared/model/plan';
import type { Task } from '@shared/model/task';
import { PLAN_FILE } from '@shared/words';
import type { RewindResult } from '../../core/results';
import { ownItems } from '../../core/task';
import { toPlanFile } from '../../formats/plan';
import { fileInCommit } from '../../git/diff';
import { commitAndTree, isAncestor, ownRef, resolveRef } from '../../git/refs';
import { differsFrom } from '../../git/status';
import type { Worktree } from '../../git/worktree';
import type { JobContext } from '../../state/services';
import { put } from '../../support/files';
import { removeItemWorktree } from '../../workspace/remove';
import { changingWhole, returnToState, savedName } from '../../workspace/rescue';
import { jobWorktree } from '../../workspace/setup';

/** The task's own plan as a checkpoint has it. A plan that came with the repository is not the task's. */
async function planAt(task: Task, worktree: Worktree, checkpoint: string, path: string): Promise<PlanFile | null> {
  const markdown = await fileInCommit(worktree.path, checkpoint, path);
  if (markdown === null) return null;
  const isOwn = task.plan.working !== null || markdown !== (await fileInCommit(worktree.path, `${checkpoint}^`, path));
  return isOwn ? toPlanFile(markdown, path) : null;
}

/** The plan that was the latest when the run that left this checkpoint began. */
async function proposalBefore({ tasks, runs, task }: JobContext, checkpoint: string): Promise<Proposal | null> {
  const run = (await runs.ofTasks([task.id])).findLast((each) => each.checkpoint === checkpoint);
  const found = run && (await tasks.store.plans(task.id)).findLast(({ createdAt }) => createdAt <= run.startedAt);
  if (!found) return null;
  const { createdAt, ...proposal } = found;
  return proposal;
}

/** Puts the branch, the uncommitted files and the plan back as a checkpoint has them. */
export async function rewindJob(context: JobContext<'rewind'>): Promise<RewindResult> {
  const { task, job } = context;
  const worktree = await jobWorktree(context, { isToBeReset: true });
  const planPath = task.plan.working?.path ?? PLAN_FILE;
  const plan = await planAt(task, worktree, job.target, planPath);
  // After a crash the job is done again, and what it first found is still the state that it leaves.
  const name = savedName('before-rewind', `job-${job.id}`);
  const firstFound = await resolveRef(worktree.path, ownRef(task.id, name));
  const before = await changingWhole(context, worktree, firstFound ? savedName('interrupted') : name, async (found) => {
    await returnToState(worktree, job.target);
    if (plan) await put(join(worktree.path, planPath), plan.markdown);
    return firstFound ?? found;
  });
  for (const item of ownItems(task).filter(({ isolated }) => isolated)) await removeItemWorktree(context, item.id);

  const { commit } = await commitAndTree(worktree.path);
  const undone: string[] = [];
  for (const { id, mergedAt } of ownItems(task))
    if (mergedAt && !(await isAncestor(worktree.path, mergedAt, commit))) undone.push(id);
  const head = { commit, hasEdits: await differsFrom(worktree, commit) };
  return { before, plan, builtFrom: await proposalBefore(context, job.target), undone, head };
}

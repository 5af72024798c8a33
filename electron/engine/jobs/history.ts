import { join } from 'node:path';
import { Refusal } from '@shared/refusal';
import { requireWorkspace } from '@shared/task';
import { PLAN_FILE } from '@shared/words';
import { commitAll, isMerging } from '../../git/commit';
import { mergeInto } from '../../git/merge';
import { branchRef, isAncestor, ownRef } from '../../git/refs';
import { applySnapshot, fileInCommit, resetTo, snapshot } from '../../git/snapshot';
import { put } from '../../support/files';
import { newId } from '../../support/ids';
import type { JobResult } from '../../core/types';
import { hideControlFiles, toFoundPlan } from '../../workspace/control-files';
import type { JobContext } from '../../state/services';
import { forgetSetup } from '../../workspace/setup';
import { ensureWorktree, releaseLane } from '../../workspace/worktrees';

/** Puts the branch, the uncommitted files and the plan back as a checkpoint has them. */
export async function rewindJob(context: JobContext): Promise<JobResult> {
  const worktree = await ensureWorktree(context);
  const { task } = context;
  if (task.errand?.step !== 'rewind') return { kind: 'done' };
  const { target } = task.errand;
  const planPath = task.workingPlan?.path ?? PLAN_FILE;
  await hideControlFiles(context, worktree);
  const before = await snapshot(worktree, ownRef(task.id, `before-rewind/${newId()}`), { withFile: planPath });
  for (const item of task.items.filter(({ isolated }) => isolated)) await releaseLane(context, item.id);

  await resetTo(worktree, `${target}^`);
  await applySnapshot(worktree, target);
  const markdown = await fileInCommit(worktree.path, target, planPath);
  const isOwn =
    markdown !== null &&
    (task.workingPlan !== null || markdown !== (await fileInCommit(worktree.path, `${target}^`, planPath)));
  if (isOwn) await put(join(worktree.path, planPath), markdown);

  const undone: string[] = [];
  for (const { id, landedAt } of task.items)
    if (landedAt && !(await isAncestor(worktree.path, landedAt, 'HEAD'))) undone.push(id);
  return { kind: 'rewound', undone, before, plan: isOwn ? toFoundPlan(markdown, planPath) : null };
}

/** Merges the base into the task's branch, in the task's own worktree. Conflicts are left for an agent. */
export async function updateJob(context: JobContext): Promise<JobResult> {
  const worktree = await ensureWorktree(context);
  const { base } = requireWorkspace(context.task);
  await hideControlFiles(context, worktree);
  const { error } = await commitAll(worktree, context.task.title, context.signal);
  if (error && !isMerging(worktree))
    throw new Refusal(`The worktree has changes that could not be committed.\n${error}`);
  const conflicts = await mergeInto(worktree, branchRef(base), `Merge ${base}`);
  // The base may have brought other dependencies.
  await forgetSetup(worktree);
  return { kind: 'updated', conflicts };
}

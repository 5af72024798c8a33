import type { Item } from '@shared/item';
import { ownsItems, requireWorkspace } from '@shared/task';
import type { ChangedFile } from '@shared/views';
import { packageScripts } from '../../formats/package-json';
import { readPlan } from '../../formats/plan';
import { commitAll } from '../../git/commit';
import { changedFiles } from '../../git/diff';
import { branchRef, mergeBase } from '../../git/refs';
import { fileInCommit } from '../../git/snapshot';
import { fingerprint } from '../../support/ids';
import { workflowOf } from '../../core/workflows/registry';
import { itemOf } from '../../core/state';
import type { CheckResult } from '../../core/types';
import { warningsFor } from '../../core/warnings';
import { compareWithBase, runChecks } from '../../proofs/checks';
import { recordProgress } from '../../workspace/control-files';
import { Halt } from '../../support/errors';
import { isBookkeeping } from '../../agents/item-notes';
import type { JobContext } from '../../state/services';
import { readyWorktree, setupRecord } from '../../workspace/setup';

/** The commands that judge one item. Its Verify command is the one in the database, not the one in the worktree. */
export function itemChecks({ task, project, settings }: JobContext, item: Item): string[] {
  if (item.verify && !project.trusted.includes(fingerprint(item.verify))) {
    throw new Halt('trust', `The Verify command of item ${item.id} has not been trusted. Resume to read it.`);
  }
  const projectChecks = workflowOf(task).checksEachItem || settings.checkEveryIteration ? settings.checks : [];
  return [...(item.verify ? [item.verify] : []), ...projectChecks];
}

async function findWarnings(
  { task, project, settings }: JobContext,
  base: string,
  commit: string,
  files: ChangedFile[],
): Promise<string[]> {
  const scriptsAt = async (at: string): Promise<Record<string, unknown>> =>
    packageScripts((await fileInCommit(project.path, at, 'package.json')) ?? '');
  const scripts = { before: await scriptsAt(base), after: await scriptsAt(commit) };
  const approved =
    task.plan && task.approvedVersion !== null && !ownsItems(task) ? readPlan(task.plan.markdown).items : [];
  return warningsFor(task, approved, files, settings.checks, scripts);
}

/** Gathers the evidence on the commit that the branch now stands on. */
export async function checkJob(context: JobContext): Promise<CheckResult> {
  const worktree = await readyWorktree(context);
  const { task, job, settings, signal } = context;
  const item = itemOf(task, job.itemId);
  const commands = item ? itemChecks(context, item) : settings.checks;
  if (!item) await recordProgress(task, task.items, worktree, 'Record progress');
  const { commit, tree, error } = await commitAll(worktree, item?.title ?? task.title, signal);

  const base = await mergeBase(worktree.path, branchRef(requireWorkspace(task).base), commit);
  const outcomes = error ? [] : await runChecks(context, worktree, commands);
  const checks = job.isolated ? outcomes : await compareWithBase(context, outcomes, base);
  const files = item ? [] : await changedFiles(worktree.path, base, commit);
  return {
    kind: 'check',
    evidence: { commit, checks, warnings: item ? [] : await findWarnings(context, base, commit, files) },
    changed: files.some(({ path }) => !isBookkeeping(task, path)) && tree !== setupRecord(worktree)?.tree,
    commitError: error,
  };
}

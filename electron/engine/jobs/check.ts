import type { CommitRange } from '@shared/model/phase';
import type { ChangedFile } from '@shared/views';
import { isBookkeeping } from '../../agents/item-notes';
import type { CheckResult } from '../../core/results';
import { itemOf, ownsItems } from '../../core/task';
import { warningsFor } from '../../core/warnings';
import { packageScripts } from '../../formats/package-json';
import { readPlan } from '../../formats/plan';
import { commitAll } from '../../git/commit';
import { changedFiles, fileInCommit } from '../../git/diff';
import { mergeBase } from '../../git/refs';
import { compareWithBase, itemChecks, runChecks } from '../../proofs/checks';
import type { JobContext } from '../../state/services';
import { requireBaseTip } from '../../workspace/base';
import { recordProgress } from '../../workspace/control-files';
import { readyWorktree, setupRecord } from '../../workspace/setup';

async function findWarnings(
  { task, project, settings }: JobContext,
  { from, to }: CommitRange,
  files: ChangedFile[],
): Promise<string[]> {
  const scriptsAt = async (at: string): Promise<Record<string, unknown>> =>
    packageScripts((await fileInCommit(project.path, at, 'package.json')) ?? '');
  const scripts = { before: await scriptsAt(from), after: await scriptsAt(to) };
  const { latest, approval } = task.plan;
  const approvedItems = latest && approval?.version && !ownsItems(task) ? readPlan(latest.markdown).items : [];
  return warningsFor(task, approvedItems, files, settings.checks, scripts);
}

/** Runs the checks of the task, or of one item, on the commit that the branch now stands on. */
export async function checkJob(context: JobContext<'check'>): Promise<CheckResult> {
  const worktree = await readyWorktree(context);
  const { task, job, settings } = context;
  const item = itemOf(task, job.itemId);
  const commands = item ? itemChecks(context, item) : settings.checks;
  if (!item) await recordProgress(task, worktree, 'Record progress');
  const { commit, tree, error } = await commitAll(worktree, item?.title ?? task.brief.title);

  const forkPoint = await mergeBase(worktree.path, await requireBaseTip(context), commit);
  const ran = error ? [] : await runChecks(context, worktree, commands);
  const outcomes = job.isolated ? ran : await compareWithBase(context, ran, forkPoint);
  const files = item ? [] : await changedFiles(worktree.path, forkPoint, commit);
  const warnings = item ? [] : await findWarnings(context, { from: forkPoint, to: commit }, files);
  return {
    proof: { kind: 'checks', commit, inputs: { commands, base: settings.base }, outcomes, warnings },
    changed: files.some(({ path }) => !isBookkeeping(task, path)) && tree !== setupRecord(worktree)?.tree,
    commitError: error,
  };
}

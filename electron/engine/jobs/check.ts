import type { CommitRange } from '@shared/model/phase';
import type { ChangedFile } from '@shared/views';
import { isBookkeeping } from '../../agents/item-notes';
import { noticeOf } from '../../core/notices';
import type { CheckResult } from '../../core/results';
import { itemOf, ownsItems } from '../../core/task';
import { warningsFor } from '../../core/warnings';
import { packageScripts } from '../../formats/package-json';
import { readPlan } from '../../formats/plan';
import { commitAll, conflictError } from '../../git/commit';
import { committedMarkers } from '../../git/conflicts';
import { changedFiles, fileInCommit } from '../../git/diff';
import { mergeBase } from '../../git/refs';
import { compareWithBase, itemChecks, runChecks } from '../../proofs/checks';
import type { JobContext } from '../../state/services';
import { requireBaseTip } from '../../workspace/base';
import { recordProgress } from '../../workspace/control-files';
import { agentsCommitMessage, forgetCommitMessage } from '../../workspace/messages';
import { noteLatest } from '../../workspace/rescue';
import { readyWorktree } from '../../workspace/setup';
import { setupRecord } from '../../workspace/setup-record';
import { newFilesInSubmodules, unpushedWork } from '../../workspace/submodule-work';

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
  const baseWritten = noticeOf(task, 'base-written');
  return [
    ...warningsFor(task, approvedItems, files, settings.checks, scripts),
    ...(baseWritten ? [baseWritten.message] : []),
  ];
}

/** Runs the checks of the task, or of one item, on the commit that the branch now stands on. */
export async function checkJob(context: JobContext<'check'>): Promise<CheckResult> {
  const worktree = await readyWorktree(context);
  const { task, job, settings } = context;
  const item = itemOf(task, job.itemId);
  const commands = item ? itemChecks(context, item) : settings.checks;
  if (!item) await recordProgress(task, worktree, 'Record progress');
  const message = (await agentsCommitMessage(worktree)) ?? item?.title ?? task.brief.title;
  const { commit, tree, error: refusal } = await commitAll(worktree, message);
  if (!refusal) await forgetCommitMessage(worktree);
  await noteLatest(context, worktree);

  const forkPoint = await mergeBase(worktree.path, await requireBaseTip(context), commit);
  const range = { from: forkPoint, to: commit };
  const marked = item ? [] : await committedMarkers(worktree.path, forkPoint, commit);
  const commitError = refusal ?? conflictError({ marked, unchosen: [] });
  const ran = commitError ? [] : await runChecks(context, worktree, commands);
  const outcomes = job.isolated ? ran : await compareWithBase(context, ran, forkPoint);
  const files = item ? [] : await changedFiles(worktree.path, forkPoint, commit);
  const unpushed = await unpushedWork(worktree, range);
  const warnings = item
    ? []
    : [...unpushed.values(), ...(await newFilesInSubmodules(worktree)), ...(await findWarnings(context, range, files))];
  const inputs = { commands, base: settings.base };
  const hasWork = files.some(({ path }) => !isBookkeeping(task, path)) && tree !== setupRecord(worktree).tree;
  return {
    proof: { kind: 'checks', commit, inputs, outcomes, warnings, unpushed: [...unpushed.keys()] },
    changed: hasWork || unpushed.size > 0,
    commitError,
  };
}

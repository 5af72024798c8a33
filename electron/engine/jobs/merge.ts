import type { Problem } from '@shared/model/task';
import { Refusal } from '@shared/refusal';
import { mergeMessage } from '@shared/reports';
import { isVerified, UNVERIFIED } from '@shared/task-view';
import { clip, someOf } from '@shared/text';
import { firstFailed } from '../../core/outcomes';
import type { MergeResult } from '../../core/results';
import { checksProofOf } from '../../core/verification';
import { previewMerge } from '../../git/conflicts';
import { fastForward } from '../../git/fast-forward';
import { hasIdentity } from '../../git/identity';
import { commitMerge, holdsWork, requireNoOverlap, stageMerge } from '../../git/merge';
import { branchRef, commitAndTree, isAncestor, mergeBase, resolveRef, setRef } from '../../git/refs';
import { hasCommitHooks } from '../../git/repository';
import { CleanChecks } from '../../proofs/checks';
import { supervisionOf, type JobContext } from '../../state/services';
import { mergeRefs, requireBaseTip, requireCaughtUp } from '../../workspace/base';
import { finalCommit } from '../../workspace/final-commit';
import { setUp } from '../../workspace/setup';
import { realConflicts, settleSource, stageProgress } from '../../workspace/source-file';
import { handOverSubmodules } from '../../workspace/submodule-work';
import { withShieldedPlace, withScratchWorktree } from '../../workspace/worktrees';

const MAX_ATTEMPTS = 3;

type MergeContext = JobContext<'merge'>;

/** Builds the commit that would go onto the base, away from every checkout of the user's. */
function buildMerge(context: MergeContext, baseTip: string, work: string): Promise<{ commit: string; tree: string }> {
  const { task, job, project, tasks } = context;
  return withScratchWorktree(context, baseTip, async (scratch) => {
    await settleSource(task, scratch, baseTip, await stageMerge(scratch, work, job.strategy));
    await stageProgress(task, scratch);
    // Hooks tend to run tools that set-up installs.
    if (await hasCommitHooks(project.path)) await setUp(context, scratch);
    await commitMerge(scratch, job.message ?? mergeMessage(tasks.viewOf(task)));
    return commitAndTree(scratch.path);
  });
}

/** Runs the checks on that commit, if the base or a hook has made it something other than the work. */
async function problemWith(
  context: MergeContext,
  built: { commit: string; tree: string },
  baseTip: string,
  work: string,
): Promise<Problem | null> {
  const { task, tasks, project, settings } = context;
  const hasBaseMoved = !(await isAncestor(project.path, baseTip, work));
  const isAltered = built.tree !== (await commitAndTree(project.path, work)).tree;
  if (!hasBaseMoved && !(isAltered && isVerified(tasks.viewOf(task)))) return null;
  const checks = await CleanChecks.open(context);
  const failed = firstFailed(await checks.run(built.commit, { summary: () => 'On the combined result' }));
  if (!failed) return null;
  const { base } = settings;
  const when = hasBaseMoved ? `Combined with ${base}` : `Merged into ${base}`;
  const message = `${when}, the work fails \`${failed.command}\`, so ${base} is unchanged.\n${clip(failed.output, 600)}`;
  return { kind: hasBaseMoved ? 'fails-combined' : 'unverified', message };
}

/** Null if the base moved while the checks ran. */
async function tryToMerge(context: MergeContext, work: string): Promise<MergeResult | null> {
  const repo = context.project.path;
  const { base } = context.settings;
  const baseTip = await requireBaseTip(context);
  const range = { from: await mergeBase(repo, baseTip, work), to: work };
  if (await holdsWork(repo, baseTip, work)) return { range };

  const { tree, conflicts: all } = await previewMerge(repo, baseTip, work);
  const conflicts = realConflicts(context.task, all);
  if (conflicts.length > 0)
    return {
      conflicts,
      problem: { kind: 'conflict', message: `The work conflicts with ${base} in: ${someOf(conflicts)}.` },
    };
  await requireNoOverlap(repo, base, tree, supervisionOf(context));
  const built = await buildMerge(context, baseTip, work);
  const problem = await problemWith(context, built, baseTip, work);
  if (problem) return { problem };
  if ((await resolveRef(repo, branchRef(base))) !== baseTip) return null;

  await requireNoOverlap(repo, base, built.commit, supervisionOf(context));
  // If the app dies from here on, these refs tell the next start whether the merge happened.
  const refs = mergeRefs(context.task);
  await setRef(repo, refs.work, work);
  await setRef(repo, refs.result, built.commit);
  context.signal.throwIfAborted();
  await withShieldedPlace(context, (place) => fastForward(repo, base, refs.result, place));
  await handOverSubmodules(context, range).catch(context.log.catching('Submodule commits were not handed over'));
  return { range };
}

async function mergeOnceQuiet(context: MergeContext, work: string): Promise<MergeResult> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const result = await tryToMerge(context, work);
    if (result) return result;
  }
  throw new Refusal(`${context.settings.base} kept moving while the checks ran. Merge again when it is quiet.`);
}

export async function mergeJob(context: MergeContext): Promise<MergeResult> {
  const { task, job, project, turns, signal } = context;
  const work = await finalCommit(context);
  if (job.consent !== 'any' && work !== checksProofOf(task)?.commit) {
    const message = `This work is unverified: ${UNVERIFIED['work-changed']}. Nothing was merged.`;
    return { problem: { kind: 'unverified', message } };
  }
  await requireCaughtUp(context, work);
  if (!(await hasIdentity(project.path))) {
    throw new Refusal(
      'Git does not know your identity. Set user.name and user.email with `git config --global`, then merge again.',
    );
  }
  const result = await turns.run(`merges ${project.id}`, () => mergeOnceQuiet(context, work), signal);
  // A cancel that came too late drops this job's result, but the base has moved all the same.
  if (signal.aborted && 'range' in result) await context.tasks.dispatch(task.id, { type: 'merged-late', ...result });
  return result;
}

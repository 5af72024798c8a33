import type { Problem } from '@shared/model/task';
import { Refusal } from '@shared/refusal';
import { mergeMessage } from '@shared/reports';
import { isVerified, UNVERIFIED } from '@shared/task-view';
import { clipStart, someOf } from '@shared/text';
import type { MergeResult } from '../../core/results';
import { checksProofOf } from '../../core/verification';
import { previewMerge } from '../../git/conflicts';
import { fastForward } from '../../git/fast-forward';
import { hasIdentity } from '../../git/identity';
import { commitMerge, holdsWork, requireNoOverlap, stageMerge } from '../../git/merge';
import { branchRef, commitAndTree, isAncestor, mergeBase, resolveRef, setRef } from '../../git/refs';
import { hasCommitHooks } from '../../git/repository';
import { runChecks } from '../../proofs/checks';
import { supervisionOf, type JobContext } from '../../state/services';
import { mergeRefs, requireBaseTip } from '../../workspace/base';
import { finalCommit } from '../../workspace/final-commit';
import { setUp } from '../../workspace/setup';
import { handOverSubmodules } from '../../workspace/submodule-work';
import { withScratchWorktree } from '../../workspace/worktrees';

const MAX_ATTEMPTS = 3;

type MergeContext = JobContext<'merge'>;

/** Builds and checks the commit that would go onto the base, away from every checkout of the user's. */
function buildMerge(
  context: MergeContext,
  baseTip: string,
  work: string,
): Promise<{ commit: string } | { problem: Problem }> {
  const { task, job, project, settings } = context;
  const view = context.tasks.viewOf(task);
  return withScratchWorktree(context, baseTip, async (scratch) => {
    await stageMerge(scratch, work, job.strategy);
    // Hooks tend to run tools that set-up installs.
    if (await hasCommitHooks(project.path)) await setUp(context, scratch);
    await commitMerge(scratch, job.message ?? mergeMessage(view));
    const { commit } = await commitAndTree(scratch.path);

    const hasBaseMoved = !(await isAncestor(project.path, baseTip, work));
    const commands = hasBaseMoved || isVerified(view) ? settings.checks : [];
    const failed = (await runChecks(context, scratch, commands, 'On the combined result')).find(
      ({ passed }) => !passed,
    );
    if (!failed) return { commit };
    const { base } = settings;
    const when = hasBaseMoved ? `Combined with ${base}` : `Merged into ${base}`;
    const message = `${when}, the work fails \`${failed.command}\`, so ${base} is unchanged.\n${clipStart(failed.output, 600)}`;
    return { problem: { kind: hasBaseMoved ? 'fails-combined' : 'unverified', message } };
  });
}

/** Null if the base moved while the checks ran. */
async function tryToMerge(context: MergeContext, work: string): Promise<MergeResult | null> {
  const repo = context.project.path;
  const { base } = context.settings;
  const baseTip = await requireBaseTip(context);
  const range = { from: await mergeBase(repo, baseTip, work), to: work };
  if (await holdsWork(repo, baseTip, work)) return { range };

  const { tree, conflicts } = await previewMerge(repo, baseTip, work);
  if (conflicts.length > 0)
    return {
      conflicts,
      problem: { kind: 'conflict', message: `The work conflicts with ${base} in: ${someOf(conflicts)}.` },
    };
  await requireNoOverlap(repo, base, tree, supervisionOf(context));
  const built = await buildMerge(context, baseTip, work);
  if ('problem' in built) return built;
  if ((await resolveRef(repo, branchRef(base))) !== baseTip) return null;

  await requireNoOverlap(repo, base, built.commit, supervisionOf(context));
  // If the app dies from here on, these refs tell the next start whether the merge happened.
  const refs = mergeRefs(context.task);
  await setRef(repo, refs.work, work);
  await setRef(repo, refs.result, built.commit);
  context.signal.throwIfAborted();
  await fastForward(repo, base, refs.result);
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

import { mergeMessage } from '@shared/reports';
import { Refusal } from '@shared/refusal';
import { requireWorkspace, type Errand } from '@shared/task';
import { clipStart, someOf } from '@shared/text';
import { commitAll } from '../../git/commit';
import { hasIdentity } from '../../git/identity';
import { commitLanding, fastForward, holdsWork, previewMerge, requireNoOverlap, stageLanding } from '../../git/merge';
import { branchRef, commitAndTree, isAncestor, mergeBase, ownRef, resolveRef, setRef } from '../../git/refs';
import { hasCommitHooks } from '../../git/repository';

import { Queues } from '../../support/queues';
import type { JobResult } from '../../core/types';
import { runChecks } from '../../proofs/checks';
import { cleanUp } from '../../workspace/remove';
import { hideControlFiles } from '../../workspace/control-files';
import type { JobContext } from '../../state/services';
import { setUp } from '../../workspace/setup';
import { existingWorktree, requireRepository, withScratchWorktree } from '../../workspace/worktrees';

const MAX_ATTEMPTS = 3;
const merges = new Queues();

type MergeErrand = Extract<Errand, { step: 'merge' }>;

/** The tip of the task's branch, once anything that a person has changed in the worktree is part of it. */
export async function finalCommit(context: JobContext): Promise<string> {
  const repo = requireRepository(context);
  const { branch } = requireWorkspace(context.task);
  const worktree = existingWorktree(context);
  if (worktree) {
    await hideControlFiles(context, worktree);
    const { error } = await commitAll(worktree, context.task.title, context.signal);
    if (error) throw new Refusal(`The worktree has changes that could not be committed.\n${error}`);
  }
  const tip = await resolveRef(repo, branchRef(branch));
  if (!tip) throw new Refusal(`The branch ${branch} no longer exists.`);
  return tip;
}

/** Builds and checks the commit that would land, away from every checkout of the user's. */
function buildLanding(context: JobContext, errand: MergeErrand, baseTip: string, work: string): Promise<string> {
  const { task, project, settings, signal } = context;
  return withScratchWorktree(context, baseTip, async (scratch) => {
    await stageLanding(scratch, work, errand.strategy);
    // Hooks tend to run tools that set-up installs.
    if (await hasCommitHooks(project.path)) await setUp(context, scratch);
    await commitLanding(scratch, errand.message ?? mergeMessage(task), signal);
    const { commit } = await commitAndTree(scratch.path);

    const hasBaseMoved = !(await isAncestor(project.path, baseTip, work));
    const outcomes =
      hasBaseMoved || task.verified ? await runChecks(context, scratch, settings.checks, 'On the combined result') : [];
    const failed = outcomes.find(({ passed }) => !passed);
    if (!failed) return commit;
    const { base } = requireWorkspace(task);
    throw new Refusal(
      `${hasBaseMoved ? `Combined with ${base}` : 'Changed since it was verified'}, the work fails \`${failed.command}\`, so ${base} is unchanged.\n${clipStart(failed.output, 600)}`,
    );
  });
}

async function land(context: JobContext, errand: MergeErrand, work: string): Promise<string> {
  const { task, project, tasks, signal } = context;
  const repo = project.path;
  const { base } = requireWorkspace(task);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const baseTip = await resolveRef(repo, branchRef(base));
    if (!baseTip) throw new Refusal(`The base branch ${base} no longer exists.`);
    const from = await mergeBase(repo, baseTip, work);
    if (await holdsWork(repo, baseTip, work)) return from;

    const { tree, conflicts } = await previewMerge(repo, baseTip, work);
    if (conflicts.length > 0) {
      await tasks.dispatch(task.id, { type: 'observed', fields: { conflicts } });
      throw new Refusal(`The work conflicts with ${base} in: ${someOf(conflicts)}.`);
    }
    await requireNoOverlap(repo, base, tree);
    const commit = await buildLanding(context, errand, baseTip, work);
    if ((await resolveRef(repo, branchRef(base))) !== baseTip) continue;

    await requireNoOverlap(repo, base, commit);
    // If the app dies from here on, these refs tell the next start whether the merge happened.
    await setRef(repo, ownRef(task.id, 'landed-work'), work);
    await setRef(repo, ownRef(task.id, 'landing'), commit);
    signal.throwIfAborted();
    await fastForward(repo, base, ownRef(task.id, 'landing'));
    return from;
  }
  throw new Refusal(`${base} kept moving while the checks ran. Merge again when it is quiet.`);
}

export async function mergeJob(context: JobContext): Promise<JobResult> {
  const { task, project, signal } = context;
  const { errand } = task;
  if (errand?.step !== 'merge') return { kind: 'done' };
  const work = await finalCommit(context);
  if (!(await hasIdentity(project.path))) {
    throw new Refusal(
      'Git does not know your identity. Set user.name and user.email with `git config --global`, then merge again.',
    );
  }
  const from = await merges.runUnlessAborted(project.id, signal, () => land(context, errand, work));
  const landing = { from, to: work };
  if (!signal.aborted) await cleanUp(context, work);
  // A cancel that came too late drops this job's result, but the base has moved all the same.
  if (signal.aborted) await context.tasks.dispatch(task.id, { type: 'landed', landing });
  return { kind: 'merged', landing };
}

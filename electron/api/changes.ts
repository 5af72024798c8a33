import { Refusal } from '@shared/refusal';
import { requireWorkspace } from '@shared/task';
import { PLAN_PLACES } from '../workspace/control-files';
import type { TaskContext } from '../state/services';
import { existingWorktree, requireRepository } from '../workspace/worktrees';
import { changedFiles, patchOf } from '../git/diff';
import { branchRef, commitAndTree, mergeBase } from '../git/refs';
import { workingTree } from '../git/snapshot';
import { command, findContext } from './lookup';
import type { Handlers } from './types';

async function rangeOfRun({ runs }: TaskContext, runId: string): Promise<{ from: string; to: string }> {
  const run = await runs.get(runId);
  if (!run?.startCommit || !run.checkpoint) throw new Refusal('This run has no checkpoint.');
  return { from: run.startCommit, to: run.checkpoint };
}

/** From the merge base to the worktree as it is this moment, or to the branch once the worktree has gone. */
async function rangeOfTask(context: TaskContext): Promise<{ from: string; to: string }> {
  const { task, project } = context;
  if (task.landing) return task.landing;
  const { base, branch } = requireWorkspace(task);
  const worktree = existingWorktree(context);
  const to = worktree ? await workingTree(worktree) : (await commitAndTree(project.path, branchRef(branch))).commit;
  // An edit by hand is not what the checks passed on, committed or not.
  if (task.verified && worktree && to !== (await commitAndTree(project.path, task.evidence?.commit)).tree) {
    await context.tasks.dispatch(task.id, { type: 'observed', fields: { verified: false } });
  }
  return { from: await mergeBase(project.path, branchRef(base), branchRef(branch)), to };
}

export const changeHandlers: Handlers<'changes'> = {
  async 'changes.list'({ id, runId }, session) {
    const context = await findContext(session, id);
    const repo = requireRepository(context);
    const { from, to } = await (runId ? rangeOfRun(context, runId) : rangeOfTask(context));
    return { from, to, files: (await changedFiles(repo, from, to)).filter(({ path }) => !PLAN_PLACES.includes(path)) };
  },

  'changes.patch': async ({ id, from, to, paths }, session) =>
    patchOf(requireRepository(await findContext(session, id)), from, to, paths),

  'changes.request': ({ id, feedback }, session) =>
    command(session, id, { type: 'request-changes', text: feedback }, { beginsWork: true }),

  async 'changes.merge'({ id, strategy, message, confirmed }, session) {
    const { settings } = await findContext(session, id);
    const errand = { step: 'merge', strategy: strategy ?? settings.mergeStrategy, message: message ?? null } as const;
    return command(session, id, { type: 'errand', errand, confirmed });
  },

  'changes.pullRequest': ({ id }, session) =>
    command(session, id, { type: 'errand', errand: { step: 'pull-request' } }),
  'changes.resolve': ({ id }, session) => command(session, id, { type: 'errand', errand: { step: 'update' } }),

  'changes.verify': ({ id }, session) => command(session, id, { type: 'verify' }),

  async 'changes.refresh'(_, { lookout }) {
    await lookout.lookAtAll();
    return null;
  },
};

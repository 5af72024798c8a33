import { existsSync } from 'node:fs';
import type { CommitRange } from '@shared/model/phase';
import { Refusal } from '@shared/refusal';
import { MINUTE } from '@shared/settings';
import { refuse, requireWorkspace } from '../core/task';
import { previewMerge } from '../git/conflicts';
import { blobOf, changedFiles, patchOf } from '../git/diff';
import { branchRef, commitAndTree, isAncestor, resolveRef } from '../git/refs';
import { workingTree } from '../git/staging';
import { uncancellable } from '../git/worktree';
import { requireSharedTrust } from '../projects/sharing';
import type { TaskContext } from '../state/services';
import { findStored } from '../state/stored-files';
import { lookAtCatchingUp } from '../watchers/upstream';
import { startOfWork } from '../workspace/base';
import { PLAN_PLACES } from '../workspace/control-files';
import { withdraw } from '../state/notices';
import { updateBase } from '../workspace/update-base';
import { existingWorktree, requireRepository } from '../workspace/worktrees';
import { command } from './command';
import { describe, findContext, findTask } from './lookup';
import { beginMerge } from './merging';
import type { Handlers } from './types';

/** The Changes tab asks again and again while an agent works, so a filter that hangs must not be left to pile up. */
const READ_LIMIT_MS = MINUTE;

async function rangeOfRun({ runs }: TaskContext, runId: string): Promise<CommitRange> {
  const run = await runs.get(runId);
  if (!run?.startCommit || !run.checkpoint) throw new Refusal('This run has no checkpoint.');
  return { from: run.startCommit, to: run.checkpoint };
}

/** From the merge base to the worktree as it is this moment, or to the branch once the worktree has gone. */
async function rangeOfTask(context: TaskContext): Promise<CommitRange> {
  const { task, project } = context;
  if (task.phase.name === 'merged') {
    if (await resolveRef(project.path, `${task.phase.range.to}^{commit}`)) return task.phase.range;
    throw new Refusal(`This card's own commits were freed in Storage. Its work is in ${context.settings.base}.`);
  }
  const { branch } = requireWorkspace(task);
  const worktree = existingWorktree(context);
  const to = worktree
    ? await workingTree(uncancellable(worktree, READ_LIMIT_MS))
    : (await commitAndTree(project.path, branchRef(branch))).commit;
  return { from: await startOfWork(context, branchRef(branch)), to };
}

/** The work as it was last reviewed, with whatever has come in from the base since, which is no news to a reviewer. */
async function asReviewed({ task, project }: TaskContext, ground: string): Promise<string> {
  const { reviewed } = task.delivery;
  if (!reviewed || !(await resolveRef(project.path, `${reviewed}^{commit}`)))
    refuse('There is no earlier review to compare with.');
  return (await isAncestor(project.path, ground, reviewed))
    ? reviewed
    : (await previewMerge(project.path, reviewed, ground)).tree;
}

export const changeHandlers: Handlers<'changes'> = {
  async 'changes.list'({ id, runId, sinceReview }, session) {
    const context = await findContext(session, id);
    const repo = requireRepository(context);
    const range = await (runId ? rangeOfRun(context, runId) : rangeOfTask(context));
    const { to } = range;
    const from = sinceReview ? await asReviewed(context, range.from) : range.from;
    return { from, to, files: (await changedFiles(repo, from, to)).filter(({ path }) => !PLAN_PLACES.includes(path)) };
  },

  async 'changes.patch'({ id, from, to, paths }, session) {
    const repo = requireRepository(await findContext(session, id));
    // A screenful is asked for at once, and each start of git blocks this process for some milliseconds.
    return session.turns.run(`patch ${id}`, () => patchOf(repo, from, to, paths));
  },

  'changes.blob': async ({ id, blob }, session) => blobOf(requireRepository(await findContext(session, id)), blob),

  async 'changes.request'({ id, feedback: text, attachments: named }, session) {
    const { task, project } = await findContext(session, id);
    const tip =
      task.workspace && existsSync(project.path)
        ? await resolveRef(project.path, branchRef(task.workspace.branch))
        : null;
    const attachments = await findStored(session.home, named);
    return command(
      session,
      id,
      { type: 'request-changes', text, attachments, reviewed: tip ?? undefined },
      { beginsWork: true },
    );
  },

  'changes.merge': ({ id, ...request }, session) => beginMerge(session, id, request),
  'changes.follow': ({ id, isOn }, session) => command(session, id, { type: 'follow', isOn }, { looksFirst: true }),
  'changes.sendComment': ({ id, commentId }, session) =>
    command(session, id, { type: 'send-comment', commentId }, { beginsWork: true }),
  'changes.pullRequest': ({ id }, session) => command(session, id, { type: 'pull-request' }),
  'changes.resolve': ({ id }, session) => command(session, id, { type: 'update' }),
  async 'changes.verify'({ id }, session) {
    await requireSharedTrust(session, await findTask(session, id));
    return command(session, id, { type: 'verify' });
  },

  async 'changes.updateBase'({ id }, session) {
    const context = await findContext(session, id);
    await updateBase(context);
    for (const card of await session.tasks.notable())
      if (card.notices?.includes('base-behind')) await lookAtCatchingUp(await findContext(session, card.id));
    await withdraw(context, 'base-behind');
    await session.watchers.lookAtAll();
    return describe(session, context.task.id);
  },

  async 'changes.refresh'(_, { watchers }) {
    await watchers.lookAtAll({ online: true });
    return null;
  },
};

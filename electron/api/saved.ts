import { hasJobs } from '../core/status';
import { isMerged, refuse } from '../core/task';
import { withdraw } from '../workspace/notices';
import { rescue, savedName } from '../workspace/rescue';
import { exportSaved, findSaved, listSaved, piecesOf, writeSaved } from '../workspace/saved';
import { mend } from '../workspace/take-up';
import { finishTakingBack } from '../workspace/traces';
import { ensureWorktree, requireRepository } from '../workspace/worktrees';
import { command, requireOnBoard } from './command';
import { describe, findContext } from './lookup';
import type { Handlers } from './types';

export const savedHandlers: Handlers<'saved'> = {
  async 'saved.list'({ id }, session) {
    const context = await findContext(session, id);
    requireRepository(context);
    await session.supervisor.upkeepDone(context.task.id);
    return listSaved(context);
  },

  async 'saved.changes'({ id, name }, session) {
    const context = await findContext(session, id);
    return piecesOf(context, (await findSaved(context, name)).state);
  },

  'saved.export': async ({ id, name, folder }, session) => ({
    folder,
    files: await exportSaved(await findContext(session, id), name, folder),
  }),

  async 'saved.putBack'({ id, name }, session) {
    const context = await findContext(session, id);
    const { task } = context;
    requireOnBoard(task);
    if (isMerged(task)) refuse('The task is merged, and has no worktree. Copy the files to a folder instead.');
    if (hasJobs(task)) refuse('The task is at work. Pause it first.');
    const saved = await findSaved(context, name);
    const worktree = await ensureWorktree(context);
    await mend(context, worktree);
    await finishTakingBack(context, worktree);
    await rescue(context, worktree, savedName('before-put-back'));
    await writeSaved(context, saved.state, worktree.path);
    await withdraw(context, ...task.notices.flatMap((notice) => (notice.saved === saved.name ? [notice.kind] : [])));
    await session.watchers.lookAtHead(task.id);
    return describe(session, task.id);
  },

  async 'saved.returnTo'({ id, name }, session) {
    const context = await findContext(session, id);
    const { state, canReturn } = await findSaved(context, name);
    if (!canReturn && !isMerged(context.task)) refuse(`No rewind left "${name}". Put its files back instead.`);
    return command(session, id, { type: 'rewind', target: state, iteration: null });
  },
};

import { isMerged, refuse } from '../core/task';
import { exportSaved, putBack } from '../workspace/put-back';
import { findSaved, listSaved, piecesOf } from '../workspace/saved';
import { requireRepository } from '../workspace/worktrees';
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
    await putBack(context, name);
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

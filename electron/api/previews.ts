import { requireSharedTrust } from '../projects/sharing';
import { startPreview } from '../workspace/preview';
import { findContext, findTask } from './lookup';
import type { Handlers } from './types';

export const previewHandlers: Handlers<'preview'> = {
  async 'preview.start'({ id: prefix }, session) {
    const task = await findTask(session, prefix);
    await requireSharedTrust(session, task);
    await session.supervisor.settled(task.id);
    return startPreview(await findContext(session, task.id));
  },

  async 'preview.stop'({ id: prefix }, session) {
    const { id } = await findTask(session, prefix);
    await session.turns.run(`preview ${id}`, () => session.previews.stop(id));
    return null;
  },
};

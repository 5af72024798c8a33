import { isDocument } from '@shared/item';
import { Refusal } from '@shared/refusal';
import { deliverablePath } from '../agents/item-notes';
import { itemOf, requireWorkspace } from '../core/task';
import { fileInCommit } from '../git/diff';
import { branchRef } from '../git/refs';
import { command } from './command';
import { findContext } from './lookup';
import type { Handlers } from './types';

export const itemHandlers: Handlers<'item'> = {
  'item.redo': ({ id, ...redo }, session) => command(session, id, { type: 'redo', ...redo }, { beginsWork: true }),
  'item.accept': ({ id, itemId }, session) => command(session, id, { type: 'accept', itemId }),
  'item.setParallel': ({ id, ...change }, session) => command(session, id, { type: 'set-parallel', ...change }),

  async 'item.document'({ id, itemId }, session) {
    const { task, project } = await findContext(session, id);
    const item = itemOf(task, itemId);
    if (!item || !isDocument(item)) throw new Refusal(`Item ${itemId} is not a document.`);
    const commit = task.phase.name === 'merged' ? task.phase.range.to : branchRef(requireWorkspace(task).branch);
    return (await fileInCommit(project.path, commit, deliverablePath(task, item))) ?? item.approach ?? '';
  },
};

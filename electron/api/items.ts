import { isDocument } from '@shared/item';
import { Refusal } from '@shared/refusal';
import { deliverablePath, saveApproach } from '../agents/item-notes';
import { itemOf, requireOwnItem, requireWorkspace } from '../core/task';
import { fileInCommit } from '../git/diff';
import { branchRef } from '../git/refs';
import { changingSettings } from '../projects/sharing';
import { trust } from '../projects/trust';
import { fingerprint } from '../support/ids';
import { inFilesTurn } from '../watchers/source';
import { ensureWorktree } from '../workspace/worktrees';
import { command, requireOnBoard } from './command';
import { describe, findContext, findFresh } from './lookup';
import type { Handlers } from './types';

export const itemHandlers: Handlers<'item'> = {
  'item.redo': ({ id, ...redo }, session) => command(session, id, { type: 'redo', ...redo }, { beginsWork: true }),
  'item.accept': ({ id, itemId }, session) => command(session, id, { type: 'accept', itemId }),
  'item.setStatus': ({ id, ...change }, session) =>
    command(session, id, { type: 'set-status', ...change }, { looksFirst: true }),

  async 'item.setVerify'({ id, itemId, command: typed }, session) {
    const { task, project } = await findFresh(session, id);
    requireOwnItem(task, itemId);
    // Whoever types a command trusts it.
    if (typed) await changingSettings(session, project.id, (current) => trust(session, current, [fingerprint(typed)]));
    return command(session, id, { type: 'set-verify', itemId, command: typed || null });
  },

  async 'item.setApproach'({ id, itemId, text }, session) {
    const context = await findFresh(session, id);
    const { task } = context;
    // The file is read as a person's edit too, so no look may come between the two changes.
    await inFilesTurn(session, task, async () => {
      requireOnBoard(task);
      await session.tasks.dispatch(task.id, { type: 'set-approach', itemId, text });
      await session.previews.makeWay(context);
      await saveApproach(task, requireOwnItem(task, itemId), (await ensureWorktree(context)).path, text);
    });
    return describe(session, task.id);
  },

  'item.setParallel': ({ id, ...change }, session) => command(session, id, { type: 'set-parallel', ...change }),

  async 'item.document'({ id, itemId }, session) {
    const { task, project } = await findContext(session, id);
    const item = itemOf(task, itemId);
    if (!item || !isDocument(item)) throw new Refusal(`Item ${itemId} is not a document.`);
    const commit = task.phase.name === 'merged' ? task.phase.range.to : branchRef(requireWorkspace(task).branch);
    return (await fileInCommit(project.path, commit, deliverablePath(task, item))) ?? item.approach ?? '';
  },
};

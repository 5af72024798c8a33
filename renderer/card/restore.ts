import { call } from '../state/api';
import { attempt } from '../state/attempt';
import { runShowingWork, tellOutcomes } from './batch-report';

/** A card leaves the board before its worktree is removed, so Ctrl+Z may come while the delete is under way. */
let lastDeleted: Promise<string[]> = Promise.resolve([]);

/** Makes a delete the one that Ctrl+Z takes back, unless it ends with no card deleted. */
export function rememberDelete(deleting: Promise<string[]>): void {
  const before = lastDeleted;
  // eslint-disable-next-line no-restricted-syntax -- whoever began the delete awaits it too, and shows its error
  lastDeleted = deleting.catch(() => []).then((ids) => (ids.length > 0 ? ids : before));
}

async function restoreSeveral(ids: string[]): Promise<void> {
  const action = { kind: 'restore' } as const;
  tellOutcomes(action, await runShowingWork({ ids, action }));
}

export function restoreTasks(ids: string[]): void {
  const [id, another] = ids;
  if (!id) return;
  const restored = new Set(ids);
  lastDeleted = lastDeleted.then((deleted) => deleted.filter((id) => !restored.has(id)));
  if (another) void attempt(() => restoreSeveral(ids));
  else void attempt(() => call('task.restore', { id }), 'Restored');
}

export function undoDelete(): void {
  void lastDeleted.then(restoreTasks);
  lastDeleted = Promise.resolve([]);
}

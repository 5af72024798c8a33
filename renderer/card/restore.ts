import { toast, type ExternalToast } from 'sonner';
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

const restoring = new Set<string>();

/** The latest toast that offers an undo, with the first of its cards. */
let offer: { toastId: string; first: string | undefined } | undefined;

/** For the toast that tells of a delete. */
export function offeringUndo(ids: string[]): ExternalToast {
  offer = { toastId: crypto.randomUUID(), first: ids[0] };
  return { id: offer.toastId, duration: 10_000, action: { label: 'Undo', onClick: () => restoreTasks(ids) } };
}

async function restoreSeveral(ids: string[]): Promise<void> {
  const action = { kind: 'restore' } as const;
  tellOutcomes(action, await runShowingWork({ ids, action }));
}

export function restoreTasks(wanted: string[]): void {
  const ids = wanted.filter((id) => !restoring.has(id));
  const [id, another] = ids;
  if (!id) return;
  if (offer?.first === id) toast.dismiss(offer.toastId);
  const restored = new Set(ids);
  lastDeleted = lastDeleted.then((deleted) => deleted.filter((each) => !restored.has(each)));
  for (const each of ids) restoring.add(each);
  const work = another ? attempt(() => restoreSeveral(ids)) : attempt(() => call('task.restore', { id }), 'Restored');
  void work.then(() => ids.forEach((each) => restoring.delete(each)));
}

export function undoDelete(): void {
  void lastDeleted.then(restoreTasks);
  lastDeleted = Promise.resolve([]);
}

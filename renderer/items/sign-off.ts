import type { Item } from '@shared/model/item';
import { Refusal } from '@shared/refusal';
import { call } from '../state/api';

const wordingOf = (items: Item[]): string =>
  JSON.stringify(items.map(({ title, body, approach }) => [title, body, approach]));

/** A signoff is for what is on screen, and the PRD may have been edited since that was read. */
export async function signOff(id: string, shown: Item[]): Promise<void> {
  // This has the file read again.
  await call('task.show', { id });
  const { task } = await call('task.detail', { id });
  if (wordingOf(task.ownItems) !== wordingOf(shown))
    throw new Refusal('The items have just changed. Read them, then sign off.');
  await call('task.resume', { id });
}

// Attachments and screenshots, each under the hash of its content.

import { createHash } from 'node:crypto';
import { lstat, rename, rm } from 'node:fs/promises';
import { requireAttachable } from '@shared/attachments';
import type { StoredFile } from '@shared/model/attachment';
import type { Task } from '@shared/model/task';
import { HOUR } from '@shared/settings';
import { attachmentsOf } from '../core/attachments';
import { refuse } from '../core/task';
import { expecting } from '../support/errors';
import { namesIn, put, sizeOf } from '../support/files';
import { Home } from '../support/home';
import { newId } from '../support/ids';
import type { Services } from './services';

/** One that no card has may belong to a draft. */
const KEPT_FOR_DRAFTS_MS = 7 * 24 * HOUR;

export const storedPath = (home: Home, id: string): string => home.at('attachments', id);

export async function storeFile(home: Home, name: string, content: Buffer): Promise<StoredFile> {
  requireAttachable(name, content.length);
  const id = createHash('sha256').update(content).digest('hex');
  // A crash must not leave half a file under the name of the whole.
  const unfinished = storedPath(home, `${newId()}.new`);
  await put(unfinished, content);
  await rename(unfinished, storedPath(home, id));
  return { id, name, bytes: content.length };
}

/** Refuses any that the store lacks. */
export const findStored = (home: Home, named: Omit<StoredFile, 'bytes'>[] = []): Promise<StoredFile[]> =>
  Promise.all(
    named.map(async ({ id, name }) => {
      const size = await sizeOf(storedPath(home, id));
      return size > 0 ? { id, name, bytes: size } : refuse(`${name} is no longer in the data folder. Attach it again.`);
    }),
  );

export const filesOf = (task: Task): StoredFile[] => [...attachmentsOf(task), ...(task.delivery.screenshots ?? [])];

/** Removes those that no card has: at once if they are among `released`, and otherwise once they are old. */
export async function sweepStored({ home, tasks }: Services, released: StoredFile[] = []): Promise<void> {
  const ids = await namesIn(home.at('attachments'));
  if (ids.length === 0) return;
  const holders = await tasks.store.all({}, (task) => filesOf(task).length > 0);
  const used = new Set(holders.flatMap(filesOf).map(({ id }) => id));
  for (const id of ids.filter((each) => !used.has(each))) {
    const path = storedPath(home, id);
    const found = await lstat(path).catch(expecting(['ENOENT'], null));
    const isOld = found !== null && found.mtimeMs < Date.now() - KEPT_FOR_DRAFTS_MS;
    if (isOld || released.some((file) => file.id === id)) await rm(path, { force: true });
  }
}

import { lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal, type Reply } from '@shared/refusal';
import type { AppEvent } from '@shared/views';

/** The socket carries one JSON message a line. */
export type ClientMessage =
  | { subscribe: true }
  /** Said first for a client in a sandbox, by the app itself. It has the token of the run that the sandbox holds. */
  | { sandbox: string }
  | { id: number; method: string; params?: unknown; token?: string | undefined };
export type OwnerMessage = { event: AppEvent } | { id: number; reply: Reply<unknown> };

/** Whether the socket's folder exists. It must belong to this user alone, since it may lie in a shared folder. */
export function hasPrivateFolder(socket: string): boolean {
  if (process.platform === 'win32') return true;
  const folder = lstatSync(dirname(socket), { throwIfNoEntry: false });
  if (folder && (!folder.isDirectory() || folder.uid !== process.getuid?.())) {
    throw new Refusal(`${dirname(socket)} belongs to another user, so Ralphboard will not use it.`);
  }
  return folder !== undefined;
}

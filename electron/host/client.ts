import { connect, type Socket } from 'node:net';
import type { Connection } from '@shared/contract';
import { LIMITS } from '@shared/limits';
import type { Reply } from '@shared/refusal';
import { bytes } from '@shared/text';
import type { AppEvent } from '@shared/views';
import { hasPrivateFolder, type ClientMessage, type OwnerMessage } from './protocol';

export interface RemoteConnection extends Connection {
  closed: Promise<void>;
}

const failure = (message: string): Reply<never> => ({ ok: false, error: { message } });
const GONE = failure('Ralphboard stopped before it answered.');

function over(socket: Socket, token: string | undefined): RemoteConnection {
  const waiting = new Map<number, (reply: Reply<unknown>) => void>();
  const listeners: ((event: AppEvent) => void)[] = [];
  const encode = (message: ClientMessage): string => `${JSON.stringify(message)}\n`;
  let lastId = 0;
  let unfinished = '';

  socket.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const message of lines.map((line): OwnerMessage => JSON.parse(line))) {
      if ('event' in message) {
        listeners.forEach((listener) => listener(message.event));
      } else {
        waiting.get(message.id)?.(message.reply);
        waiting.delete(message.id);
      }
    }
  });
  const closed = new Promise<void>((resolve) => socket.on('close', () => resolve()));
  void closed.then(() => waiting.forEach((answer) => answer(GONE)));

  return {
    closed,
    request: (method, params) =>
      new Promise((resolve) => {
        const line = encode({ id: ++lastId, method, params, token });
        if (!socket.writable) return resolve(GONE);
        if (Buffer.byteLength(line) > LIMITS.requestBytes)
          return resolve(failure(`The request is larger than ${bytes(LIMITS.requestBytes)}.`));
        waiting.set(lastId, resolve);
        socket.write(line);
      }),
    onEvent(listener) {
      if (listeners.push(listener) === 1) socket.write(encode({ subscribe: true }));
    },
    close: () => void socket.destroy(),
  };
}

/** Connects to the owner of a data folder. Null if there is none. */
export function connectRemotely(path: string, token?: string): Promise<RemoteConnection | null> {
  return new Promise((resolve) => {
    if (!hasPrivateFolder(path)) return resolve(null);
    const socket = connect(path, () => resolve(over(socket, token))).on('error', () => resolve(null));
  });
}

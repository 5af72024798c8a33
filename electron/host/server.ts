import { once } from 'node:events';
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { LIMITS } from '@shared/limits';
import { parseObject } from '../agents/reading';
import type { LocalConnection } from '../api/connection';
import { LineSplitter } from '../runners/follow';
import { hasPrivateFolder, type OwnerMessage } from './protocol';

/** A client that stops reading is dropped rather than buffered for without end. */
const MAX_BACKLOG_BYTES = 256_000_000;

function attend(socket: Socket, connection: LocalConnection): void {
  const send = (message: OwnerMessage): void => {
    if (socket.writableLength > MAX_BACKLOG_BYTES) socket.destroy();
    else if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
  };
  const lines = new LineSplitter((line) => {
    const { subscribe, id, method, params, token } = parseObject(line) ?? {};
    if (subscribe) return connection.onEvent((event) => send({ event }));
    if (typeof id !== 'number' || typeof method !== 'string') return void socket.destroy();
    void connection
      .request(method, params, token === undefined ? undefined : String(token))
      .then((reply) => send({ id, reply }));
  }, LIMITS.requestBytes);

  socket.on('data', (chunk: Buffer) => {
    lines.push(chunk);
    if (lines.isOverLimit) socket.destroy();
  });
  socket.on('error', () => undefined).on('close', () => connection.close());
}

export interface SocketServer {
  clientCount(): number;
  /** Accepts no more clients. */
  stopListening(): void;
  dropClients(): void;
}

/** Listens on the data folder's socket. The caller holds the folder's lock, so any socket that is there is stale. */
export async function serve(path: string, connect: () => LocalConnection): Promise<SocketServer> {
  if (process.platform !== 'win32') {
    if (!hasPrivateFolder(path)) mkdirSync(dirname(path), { mode: 0o700 });
    chmodSync(dirname(path), 0o700);
    rmSync(path, { force: true });
  }
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    attend(socket, connect());
  });
  await once(server.listen(path), 'listening');
  if (process.platform !== 'win32') chmodSync(path, 0o600);
  return {
    clientCount: () => sockets.size,
    stopListening: () => void server.close(),
    dropClients: () => sockets.forEach((socket) => socket.end()),
  };
}

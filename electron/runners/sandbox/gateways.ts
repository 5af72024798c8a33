import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { relay } from './relay';

/** A Unix socket that is mounted in a sandbox, and is all that leads from there to one thing outside. */
export interface Gateway {
  path: string;
  wasUsed(): boolean;
  close(): Promise<void>;
}

export async function openGateway(folder: string, name: string, server: Server): Promise<Gateway> {
  const clients = new Set<Socket>();
  let wasUsed = false;
  server.on('connection', (client) => {
    wasUsed = true;
    clients.add(client.on('close', () => clients.delete(client)));
  });
  // A socket's path has room for about a hundred bytes, so its folder is named by a descriptor.
  const handle = await open(folder);
  try {
    await once(server.listen(`/proc/self/fd/${handle.fd}/${name}`), 'listening');
  } catch (error) {
    await handle.close();
    throw error;
  }
  return {
    path: join(folder, name),
    wasUsed: () => wasUsed,
    async close() {
      const closed = once(server.close(), 'close');
      for (const client of clients) client.destroy();
      await closed;
      await handle.close();
    },
  };
}

/** Passes each client on to the socket at `path`, after a first line that the client cannot take back. */
export const introducing = (path: string, line: string): Server =>
  createServer((client) => {
    const outside = connect(path);
    outside.write(`${line}\n`);
    relay(client, outside);
  });

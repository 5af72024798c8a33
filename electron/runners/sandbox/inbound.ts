import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { openGateway, type Gateway } from './gateways';
import { relay } from './relay';

/**
 * Makes a port of a sandbox answer on this machine's loopback. The sandbox calls out and waits, since a socket of its
 * own making could be swapped for a link to any other.
 */
export async function openInbound(folder: string, port: number): Promise<Gateway> {
  const [clients, offers]: [Set<Socket>, Set<Socket>] = [new Set(), new Set()];
  const open = new Set<Socket>();

  const joining =
    (queue: Set<Socket>) =>
    (socket: Socket): void => {
      for (const set of [queue, open]) set.add(socket);
      socket.on('error', () => socket.destroy()).on('close', () => [queue, open].forEach((set) => set.delete(socket)));
      const [[client], [offer]] = [clients, offers];
      if (!client || !offer) return;
      clients.delete(client);
      offers.delete(offer);
      offer.write('.');
      relay(client, offer);
      // Nothing listens inside yet, or no longer.
      offer.on('close', () => client.end());
    };

  const outside = createServer({ allowHalfOpen: true }, joining(clients));
  await once(outside.listen(port, '127.0.0.1'), 'listening');
  const gateway = await openGateway(folder, 'inbound', createServer({ allowHalfOpen: true }, joining(offers))).catch(
    (error: unknown) => {
      outside.close();
      throw error;
    },
  );
  return {
    ...gateway,
    async close() {
      const closed = once(outside.close(), 'close');
      for (const socket of open) socket.destroy();
      await Promise.all([closed, gateway.close()]);
    },
  };
}

import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { LocalConnection } from '../api/connection';
import { connectRemotely } from './client';
import { serve, type SocketServer } from './server';

/** Answers each request with the request itself, and greets a subscriber. */
const echo = (): LocalConnection => ({
  request: async (method: string, params: unknown, token?: string) => ({ ok: true, value: { method, params, token } }),
  onEvent: (listener) => listener({ type: 'quitting' }),
  close: () => undefined,
});

describe.runIf(process.platform !== 'win32')('the socket', () => {
  const folder = mkdtempSync(join(tmpdir(), 'rb-socket-'));
  const path = join(folder, 'owner.sock');
  let server: SocketServer;
  beforeAll(async () => {
    server = await serve(path, echo);
  });
  afterAll(() => {
    server.dropClients();
    server.stopListening();
    rmSync(folder, { recursive: true });
  });

  test.each([
    ['no parameters', undefined],
    ["Unicode's line separators", { title: 'a\u2028b\u2029c' }],
    ['more than one chunk', { spec: '長'.repeat(200_000) }],
  ])('carries a request with %s, and its reply', async (_, params) => {
    const client = await connectRemotely(path, 'secret');
    const reply = await client?.request('task.create', params);
    expect(reply).toEqual({ ok: true, value: { method: 'task.create', params, token: 'secret' } });
  });

  test('carries events to a subscriber', async () => {
    const client = await connectRemotely(path);
    expect(await new Promise((resolve) => client?.onEvent(resolve))).toEqual({ type: 'quitting' });
  });

  test.each(['hello', '[]', '{"id":"1","method":"m"}', '{"id":1,"method":"m","token":null}'])(
    'drops a client that sends %s',
    async (line) => {
      const socket = connect(path).resume();
      socket.write(`${line}\n`);
      await once(socket, 'close');
      expect(socket.bytesRead).toBe(0);
    },
  );

  test('has no owner if it is missing', async () => {
    expect(await connectRemotely(join(folder, 'missing.sock'))).toBeNull();
  });
});

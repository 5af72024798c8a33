import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { Ports } from './ports';

test('a worktree keeps its ports, unless they are leased or something listens on one', async () => {
  const ports = new Ports();
  const usual = await ports.lease('a worktree');
  expect((await ports.lease('a worktree')).first).not.toBe(usual.first);

  usual.release();
  const again = await ports.lease('a worktree');
  expect(again.first).toBe(usual.first);

  again.release();
  const server = createServer().listen(usual.first + 3, '127.0.0.1');
  await once(server, 'listening');
  expect((await ports.lease('a worktree')).first).not.toBe(usual.first);
  server.close();
});

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Board } from './board';

/** A project whose custom agent runs in the sandbox, and can still write the test's flags and its log of calls. */
export function sandboxed(board: Board, behaviour, data: unknown = null, ...settings: string[]) {
  board.write({ 'calls.jsonl': '' }, board.scratch);
  const writes = [board.flag(''), join(board.scratch, 'calls.jsonl')].map((path) => `--allow-write=${path}`);
  const command = board.agent(behaviour, data);
  return board.ok('project', 'add', '--agent-command', command, '--permissions=sandbox', ...writes, ...settings);
}

/** What an agent has raised as a flag, in JSON. */
export const reported = (board: Board, name = 'report') => JSON.parse(readFileSync(board.flag(name), 'utf8'));

/** A server of the test's own, on a loopback address. */
export async function serve(answer = (_request, response) => void response.end('outside'), address = '127.0.0.1') {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    answer(request, response);
  });
  await once(server.listen(0, address).unref(), 'listening');
  const host = `${address}:${server.address().port}`;
  return { host, url: `http://${host}`, requests };
}

/** A registry that has one package, `tiny`, and that the repository's `.npmrc` names. */
export async function privateRegistry(board: Board) {
  const folder = join(board.scratch, 'tiny');
  const manifest = { name: 'tiny', version: '1.0.0', bin: { tiny: 'bin.js' } };
  board.write(
    { 'package/package.json': JSON.stringify(manifest), 'package/bin.js': '#!/bin/sh\necho tiny ran\n' },
    folder,
  );
  const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: folder });
  const registry = await serve((request, response) => {
    if (request.url === '/tiny.tgz') return void response.end(tarball);
    const dist = { tarball: `${registry.url}/tiny.tgz`, shasum: createHash('sha1').update(tarball).digest('hex') };
    const listing = { name: 'tiny', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': { ...manifest, dist } } };
    response.writeHead(request.url === '/tiny' ? 200 : 404, { 'content-type': 'application/json' });
    response.end(JSON.stringify(listing));
  });
  board.commit({ '.npmrc': `registry=${registry.url}/\naudit=false\nfund=false\nupdate-notifier=false\n` });
  return registry;
}

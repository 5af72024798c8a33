import { plainText } from '@shared/escapes';
import { isThisMachine, parseHost } from '@shared/hosts';
import { clip, oneLine } from '@shared/text';
import { Halt } from '../../support/errors';
import { entryPoint } from '../../support/installation';
import { userEnvironment } from '../environment';
import type { ProcessEnd, ProcessRequest, Runner, RunningProcess } from '../types';
import { bubblewrapArgs, type Mount } from './bubblewrap';
import { introducing, openGateway, type Gateway } from './gateways';
import { ENTRY_VARIABLE, INBOUND_SOCKET, PROXY_SOCKET, type Entry } from './entry';
import { openInbound } from './inbound';
import { localPortsMissed } from './local-ports';
import type { HostRules } from './proxy';

export interface Confinement {
  bubblewrap: string;
  mounts: Mount[];
  hosts: HostRules;
  /** The board's socket, its place inside, and the line that tells the board which sandbox a client is in. */
  board: { socket: string; seenAt: string; introduction: string };
  /** A folder that the sandbox cannot see. */
  folder: string;
  /** Runs once nothing in the sandbox is alive, before its end is reported. */
  afterwards(): Promise<void>;
}

/** bubblewrap, the init of its processes, and the entry. */
const LAUNCHERS = 3;

const portsAmong = (entries: string[]): number[] => [
  ...new Set(entries.map(parseHost).flatMap((host) => (host?.port && isThisMachine(host) ? [host.port] : []))),
];

/** Starts a program in a sandbox. `outer` starts the sandbox itself, and ends it like any other process. */
export async function startConfined(
  outer: Runner,
  request: ProcessRequest,
  { bubblewrap, mounts, hosts, board, folder, afterwards }: Confinement,
): Promise<RunningProcess> {
  // Loaded only here, since many boards never use a sandbox.
  const { filteringProxy } = await import('./proxy');
  const { program, env, cwd, serves, isInteractive } = request;
  const opened: Gateway[] = [];
  const closeGateways = (): Promise<unknown> => Promise.all(opened.map((gateway) => gateway.close()));
  async function keep(opening: Promise<Gateway>): Promise<Gateway> {
    const gateway = await opening.catch((error: unknown) => closeGateways().then(() => Promise.reject(error)));
    opened.push(gateway);
    return gateway;
  }
  const toNetwork = await keep(openGateway(folder, 'proxy', filteringProxy(hosts, await userEnvironment())));
  const toBoard = await keep(openGateway(folder, 'board', introducing(board.socket, board.introduction)));
  const inbound = serves ? await keep(openInbound(folder, serves)) : null;

  const args = bubblewrapArgs([
    ...mounts,
    { kind: 'read', path: PROXY_SOCKET, from: toNetwork.path },
    { kind: 'read', path: board.seenAt, from: toBoard.path },
    ...(inbound ? [{ kind: 'read', path: INBOUND_SOCKET, from: inbound.path } as const] : []),
  ]);
  const entry: Entry = {
    program,
    runsAsNode: 'ELECTRON_RUN_AS_NODE' in env,
    ports: portsAmong(hosts.allowed()),
    serves,
    isInteractive,
  };
  const starting = outer.start({
    ...request,
    program: { file: bubblewrap, args: [...args, '--chdir', cwd, process.execPath, entryPoint('sandbox')] },
    env: { ...env, ELECTRON_RUN_AS_NODE: '1', [ENTRY_VARIABLE]: JSON.stringify(entry) },
    launchers: LAUNCHERS,
  });
  let wasStopped = false;

  async function finish(): Promise<ProcessEnd> {
    const end = await starting.then(({ ended }) => ended).finally(closeGateways);
    await afterwards();
    for (const port of await localPortsMissed([request.log, request.output ?? []].flat()))
      if (!entry.ports.includes(port)) hosts.onRefused(`localhost:${port}`);
    if (toNetwork.wasUsed() || wasStopped) return end;
    const said = clip(oneLine(plainText(end.tail)), 400);
    throw new Halt({ reason: 'sandbox', message: `The sandbox could not be started, so nothing ran. ${said}` });
  }

  const ended = finish();
  const [started] = await Promise.allSettled([starting]);
  if (started.status === 'rejected') await ended;
  const running = await starting;
  return {
    ended,
    write: (data) => running.write(data),
    resize: (cols, rows) => running.resize(cols, rows),
    stop(interruptFirst) {
      wasStopped = true;
      return running.stop(interruptFirst);
    },
  };
}

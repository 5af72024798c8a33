import type { Server as SocketServer, Socket } from 'node:net';
import { RequestError, Server } from 'proxy-chain';
import { isAllowedHost, isThisMachine, parseHost } from '@shared/hosts';
import type { Env } from '../environment';

export interface HostRules {
  /** Asked for each request, so that a host which is allowed during a run works at once. */
  allowed(): string[];
  onRefused(host: string): void;
}

/** The library drops a client that has no address, as none has on a Unix socket. */
class UnixProxy extends Server {
  override onConnection(socket: Socket): void {
    this.registerConnection(socket.on('error', () => socket.destroy()));
  }
}

/** The user's own proxy for that host, if they have one. */
export function upstreamFor(host: string, isHttp: boolean, env: Env): string | null {
  const variable = (name: string): string => env[name] || env[name.toUpperCase()] || '';
  const proxy = variable(isHttp ? 'http_proxy' : 'https_proxy') || variable('all_proxy');
  const spared = variable('no_proxy')
    .split(/[,\s]+/)
    .map((entry) => entry.replace(/^\*?\./, ''));
  const target = parseHost(host);
  const isDirect =
    !target ||
    isThisMachine(target) ||
    spared.includes('*') ||
    isAllowedHost([...spared, ...spared.map((entry) => `*.${entry}`)], host);
  if (!proxy || isDirect) return null;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** An HTTP proxy that lets only the allowed hosts through. The caller makes it listen. */
export function filteringProxy(rules: HostRules, env: Env): SocketServer {
  return new UnixProxy({
    prepareRequestFunction({ hostname, port, isHttp }) {
      const host = `${hostname}:${port}`;
      if (isAllowedHost(rules.allowed(), host)) return { upstreamProxyUrl: upstreamFor(host, isHttp, env) };
      rules.onRefused(host);
      throw new RequestError(`Ralphboard's sandbox refused ${host}. A person can allow it on the card.\n`, 403);
    },
  }).server;
}

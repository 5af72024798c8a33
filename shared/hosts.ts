/** A host on the network. Without a port it stands for all of them, and a name that begins with `*.` for all below it. */
export interface Host {
  name: string;
  port: number | null;
}

const ENTRY =
  /^(?:([a-z+]+):\/\/(?:[^/@\s]*@)?)?((?:\*\.)?[\w-]+(?:\.[\w-]+)*|\[[\da-f:.]+\])\.?(?::(\d{1,5}))?(?:\/\S*)?$/;
const USUAL_PORTS: Record<string, number> = { http: 80, https: 443 };
const THIS_MACHINE = ['localhost', '127.0.0.1', '[::1]'];

/** Reads `HOST`, `HOST:PORT` or a whole address. Null for anything else. */
export function parseHost(entry: string): Host | null {
  const [, scheme = '', name, digits] = ENTRY.exec(entry.trim().toLowerCase()) ?? [];
  const port = digits ? Number(digits) : (USUAL_PORTS[scheme.split('+').at(-1) ?? ''] ?? null);
  if (!name || port === 0 || (port ?? 0) > 65_535) return null;
  return { name: THIS_MACHINE.includes(name) ? 'localhost' : name, port };
}

export const formatHost = ({ name, port }: Host): string => (port === null ? name : `${name}:${port}`);

export const isThisMachine = ({ name }: Host): boolean => name === 'localhost';

const covers = ({ name, port }: Host, other: Host): boolean =>
  (name.startsWith('*.') ? other.name.endsWith(name.slice(1)) : name === other.name) &&
  (port === null || port === other.port);

export function isAllowedHost(entries: string[], asked: string): boolean {
  const host = parseHost(asked);
  return host !== null && entries.map(parseHost).some((allowed) => allowed && covers(allowed, host));
}

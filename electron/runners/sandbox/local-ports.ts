// A sandbox's `localhost` is its own, so a connection to a service of this machine fails inside, where no proxy sees it.
import { readIfPresent, readRange, sizeOf } from '../../support/files';

const TAIL_BYTES = 256_000;
const REFUSAL = /refused|(?:failed to|could ?n[o']t|can't) connect/gi;
const ADDRESS = /(?:localhost|127\.0\.0\.1|::1)\D{1,25}?(\d{2,5})\b/g;
const NEAR_CHARS = 120;

/** The ports of `localhost` that this output says could not be connected to. */
export function portsRefusedIn(output: string): number[] {
  const places = [...output.matchAll(REFUSAL)].map(({ index }) =>
    output.slice(Math.max(0, index - NEAR_CHARS), index + NEAR_CHARS),
  );
  const ports = places.flatMap((text) =>
    [...text.replace(/ \([\d.:]+\)/g, '').matchAll(ADDRESS)].map(([, port]) => Number(port)),
  );
  return [...new Set(ports)];
}

function listeningPorts(): number[] {
  const table = ['tcp', 'tcp6'].map((name) => readIfPresent(`/proc/net/${name}`) ?? '').join('');
  return [...table.matchAll(/:([\dA-F]{4}) 0+:0000 0A /g)].map(([, port = '']) => parseInt(port, 16));
}

/** Of those at the end of these logs, the ones on which something listens outside. */
export async function localPortsMissed(logs: string[]): Promise<number[]> {
  const tails = logs.map(async (log) => {
    const size = await sizeOf(log);
    return size === 0 ? '' : String(await readRange(log, Math.max(0, size - TAIL_BYTES), TAIL_BYTES));
  });
  const refused = portsRefusedIn((await Promise.all(tails)).join('\n'));
  const listening = refused.length > 0 ? listeningPorts() : [];
  return refused.filter((port) => listening.includes(port));
}

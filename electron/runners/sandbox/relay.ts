import type { Duplex } from 'node:stream';

/** Passes all that either side sends on to the other. If one fails, the other finds that out by being closed. */
export function relay(one: Duplex, other: Duplex): void {
  one.on('error', () => other.destroy()).pipe(other);
  other.on('error', () => one.destroy()).pipe(one);
}

import { setTimeout as delay } from 'node:timers/promises';
import type { Connection } from '@shared/contract';
import { Refusal } from '@shared/refusal';
import { connectRemotely } from '../host/client';
import { becomeOwner } from '../host/owner';
import type { Home } from '../support/home';

const PATIENCE_MS = 60_000;

export interface Backend {
  connection: Connection;
  /** Absent when another process owns the data folder; leaving then disturbs no run. */
  stop?: () => Promise<void>;
}

/** Owns the data folder, or else uses the headless host that does. `onEnd` is told whether the end was asked for. */
export async function openBackend(home: Home, onEnd: (wasAskedFor: boolean) => void): Promise<Backend> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await delay(50)) {
    const owner = await becomeOwner(home, 'app', () => onEnd(true));
    if (owner) return { connection: owner.connect(), stop: owner.stop };
    const connection = await connectRemotely(home.socket);
    if (!connection) continue;
    let wasAskedFor = false;
    connection.onEvent((event) => (wasAskedFor ||= event.type === 'quitting'));
    void connection.closed.then(() => onEnd(wasAskedFor));
    return { connection };
  }
  throw new Refusal(`Another process holds ${home.root} and does not answer.`);
}

import type { Connection } from '@shared/contract';
import type { Reply } from '@shared/refusal';
import { route } from './router';
import type { Session } from './types';

/** However fast a run prints, those who watch it are told at most this often. */
const LOG_INTERVAL_MS = 50;

export interface LocalConnection extends Connection {
  request(method: string, params: unknown, token?: string): Promise<Reply<unknown>>;
}

/** One client's connection to the engine in this process. */
export function connectLocally(owner: Omit<Session, 'watching'>): LocalConnection {
  const session: Session = { ...owner, watching: new Set() };
  const subscriptions: (() => void)[] = [];
  return {
    request: (method, params, token) => route(session, method, params, token),
    onEvent(listener) {
      const pending = new Set<string>();
      const unsubscribe = session.subscribe((event) => {
        if (event.type !== 'log') return listener(event);
        if (!session.watching.has(event.runId) || pending.has(event.runId)) return;
        pending.add(event.runId);
        setTimeout(() => pending.delete(event.runId) && listener(event), LOG_INTERVAL_MS);
      });
      subscriptions.push(unsubscribe, () => pending.clear());
    },
    close: () => subscriptions.forEach((end) => end()),
  };
}

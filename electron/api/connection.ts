import type { Connection } from '@shared/contract';
import type { Reply } from '@shared/refusal';
import { route } from './router';
import type { Session } from './types';

/** However fast a run prints, those who watch it are told at most this often. */
const LOG_INTERVAL_MS = 150;
/** In a shell, this is how long the echo of a key takes. */
const FIRST_REPORT_MS = 10;

export interface LocalConnection extends Connection {
  request(method: string, params: unknown, token?: string): Promise<Reply<unknown>>;
}

/** One client's connection to the engine in this process. */
export function connectLocally(owner: Omit<Session, 'watching'>): LocalConnection {
  const session: Session = { ...owner, watching: new Set() };
  const subscriptions: (() => void)[] = [];
  let [typedAt, reportedAt] = [-Infinity, -Infinity];
  return {
    request(method, params, token) {
      if (method === 'log.input') typedAt = performance.now();
      return route(session, method, params, token);
    },
    onEvent(listener) {
      const pending = new Set<string>();
      const unsubscribe = session.subscribe((event) => {
        if (event.type !== 'log') return listener(event);
        if (!session.watching.has(event.runId) || pending.has(event.runId)) return;
        pending.add(event.runId);
        const report = (): void => {
          reportedAt = performance.now();
          if (pending.delete(event.runId)) listener(event);
        };
        setTimeout(
          report,
          Math.max(
            FIRST_REPORT_MS,
            typedAt > reportedAt - LOG_INTERVAL_MS ? 0 : reportedAt + LOG_INTERVAL_MS - performance.now(),
          ),
        );
      });
      subscriptions.push(unsubscribe, () => pending.clear());
    },
    close: () => subscriptions.forEach((end) => end()),
  };
}

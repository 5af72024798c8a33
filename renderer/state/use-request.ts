import { useEffect, useMemo, useSyncExternalStore } from 'react';
import type { Method, Params, Result } from '@shared/contract';
import { messageOf } from '@shared/refusal';
import { call } from './api';

export interface Loaded<T> {
  data?: T;
  error?: string;
  reload(): void;
}

/** Reads one thing, never twice at once: however often it is asked meanwhile, one more read follows. */
class Reader<T> {
  state: Loaded<T> = { reload: () => void this.read() };
  private listener: (() => void) | undefined;
  private isReading = false;
  private isStale = false;

  request: (() => Promise<T>) | null = null;

  constructor(readonly subject: string) {}

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listener = listener;
    return () => (this.listener = undefined);
  };

  async read(): Promise<void> {
    this.isStale = true;
    if (this.isReading) return;
    this.isReading = true;
    while (this.isStale && this.request) {
      this.isStale = false;
      const outcome = await this.request().then(
        (data) => ({ data }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      this.state = { ...outcome, reload: this.state.reload };
      this.listener?.();
    }
    this.isReading = false;
  }
}

/**
 * The result of a request, read again whenever `revision` or the params change. Null params ask for nothing.
 * The last result stays on screen meanwhile, unless the `subject` is another, which by default any new params are.
 */
export function useRequest<M extends Method>(
  method: M,
  params: Params<M> | null,
  revision: unknown = 0,
  subject?: string,
): Loaded<Result<M>> {
  const json = JSON.stringify(params);
  const name = `${method} ${subject ?? json}`;
  const reader = useMemo(() => new Reader<Result<M>>(name), [name]);
  useEffect(() => {
    reader.request = json === 'null' ? null : () => call(method, JSON.parse(json));
    void reader.read();
  }, [reader, method, json, revision]);
  return useSyncExternalStore(reader.subscribe, () => reader.state);
}

import { useCallback, useEffect, useState } from 'react';
import { toast } from 'sonner';
import { desktop } from './api';

const FLUSH_MS = 200;
let flushTimer: number | undefined;

const listeners = new Set<(key: string, value: unknown) => void>();

export function readStored<T>(key: string, fallback: T): T {
  try {
    return JSON.parse(localStorage.getItem(key) ?? 'null') ?? fallback;
  } catch (error) {
    // A damaged value counts as none.
    if (error instanceof SyntaxError) return fallback;
    throw error;
  }
}

/** Null forgets the value. */
export function writeStored(key: string, value: unknown): void {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch (error) {
    if (!(error instanceof DOMException && error.name === 'QuotaExceededError')) throw error;
    toast.warning('There is no room to keep drafts. Save what you have written before you close it.', { id: 'quota' });
  }
  listeners.forEach((listener) => listener(key, value));
  flushTimer ??= window.setTimeout(() => {
    flushTimer = undefined;
    void desktop({ action: 'flush' });
  }, FLUSH_MS);
}

/** State that outlives the window, and a crash: drafts and sizes. The key must not change while it is mounted. */
export function useStored<T>(key: string): [T | null, (value: T | null) => void] {
  const [value, setValue] = useState(() => readStored<T | null>(key, null));
  useEffect(() => {
    const listener = (changed: string, next: unknown): void => void (changed === key && setValue(next as T | null));
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, [key]);
  return [value, useCallback((next: T | null) => writeStored(key, next), [key])];
}

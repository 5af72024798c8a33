import { useCallback, useState } from 'react';
import { desktop } from './api';

const FLUSH_MS = 200;
let flushTimer: number | undefined;

export function readStored<T>(key: string, fallback: T): T {
  try {
    return JSON.parse(localStorage.getItem(key) ?? 'null') ?? fallback;
  } catch {
    return fallback;
  }
}

/** Null forgets the value. */
export function writeStored(key: string, value: unknown): void {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is full. The value is still on screen, where it can be saved.
  }
  flushTimer ??= window.setTimeout(() => {
    flushTimer = undefined;
    void desktop({ action: 'flush' });
  }, FLUSH_MS);
}

/** State that outlives the window, and a crash: drafts and sizes. The key must not change while it is mounted. */
export function useStored<T>(key: string): [T | null, (value: T | null) => void] {
  const [value, setValue] = useState(() => readStored<T | null>(key, null));
  const store = useCallback(
    (next: T | null) => {
      setValue(next);
      writeStored(key, next);
    },
    [key],
  );
  return [value, store];
}

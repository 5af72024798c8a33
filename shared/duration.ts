const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Timers overflow a little beyond 24 days. */
export const MAX_DURATION_MS = 24 * 24 * UNIT_MS.h;

const PART =
  /(\d+(?:\.\d+|,\d\d?)?) ?(?:(ms)|(s)(?:ec(?:ond)?s?)?|(m)(?:in(?:ute)?s?)?|(h)(?:(?:ou)?rs?)?)(?![a-z]) ?/gy;

/** Reads `90s`, `1h30m` or `2 hours`. Null for anything else. */
export function parseDuration(typed: string): number | null {
  const text = typed.trim().toLowerCase();
  const parts = [...text.matchAll(PART)];
  if (parts.map(([part]) => part).join('') !== text) return null;
  const lengths = parts.map(
    ([, amount = '', ...units]) => Number(amount.replace(',', '.')) * UNIT_MS[units.join('') as keyof typeof UNIT_MS],
  );
  const ms = Math.round(lengths.reduce((sum, length) => sum + length, 0));
  return ms > 0 && ms <= MAX_DURATION_MS ? ms : null;
}

/** The inverse of `parseDuration`. */
export function formatDuration(ms: number): string {
  const unit = (['h', 'm', 's'] as const).find((name) => ms % UNIT_MS[name] === 0) ?? 'ms';
  return `${ms / UNIT_MS[unit]}${unit}`;
}

/** A length of time as people say it: `42s`, `3m 5s`, `2h 10m`. */
export function formatElapsed(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

import { Refusal } from './refusal';
import { HOUR } from './settings';

const FURTHEST_MS = 366 * 24 * HOUR;
const CLOCK = /^(\d\d?)(?:[:.]([0-5]\d))? ?([ap]m)?$/i;
const ISO = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d(?::?\d\d)?)?$/i;

const invalid = (message: string): never => {
  throw new Refusal(message, { invalid: true });
};

/** That time of day, this many days from `now`. Null if the text is no time of day. */
function onClock(text: string, now: number, days: number): number | null {
  const [, hours, minutes, half] = CLOCK.exec(text) ?? [];
  if (!(minutes ?? half) || Number(hours) > (half ? 12 : 23)) return null;
  const date = new Date(now);
  date.setDate(date.getDate() + days);
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hours);
  return date.setHours(hour, Number(minutes ?? 0), 0, 0);
}

function inIso(text: string): number {
  const [, day, time, zone = ''] = ISO.exec(text) ?? [];
  const at = Date.parse(`${day}T${time}${zone.toUpperCase().replace(/^[+-]\d\d$/, '$&:00')}`);
  // Date reads the 30th of February as a day in March.
  const isReal = day !== undefined && !Number.isNaN(at) && new Date(day).toISOString().startsWith(day);
  return isReal ? at : invalid(`Expected a time such as 23:00 or 2030-01-31T23:00, not "${text}".`);
}

/** A time of day means the next time that the clock shows it. */
export function parseFutureTime(given: string, now: number): number {
  const text = given.trim();
  const today = onClock(text, now, 0);
  const at = today === null ? inIso(text) : today > now ? today : (onClock(text, now, 1) ?? today);
  if (at <= now) invalid(`${text} is in the past.`);
  return at - now > FURTHEST_MS ? invalid(`${text} is more than a year away.`) : at;
}

/** A time of day means the last time that the clock showed it. */
export function parsePastTime(given: string, now: number): number {
  const text = given.trim();
  const today = onClock(text, now, 0);
  const at = today === null ? inIso(text) : today <= now ? today : (onClock(text, now, -1) ?? today);
  return at > now ? invalid(`${text} is in the future.`) : at;
}

/** The time of day, with the date if it is not within a day of `now`. */
export function formatClock(at: number, now = Date.now()): string {
  const date = Math.abs(at - now) > 24 * HOUR ? ({ month: 'short', day: 'numeric' } as const) : {};
  return new Date(at).toLocaleString('en', { ...date, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
}

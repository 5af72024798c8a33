import type { RunFailure } from '@shared/run';
import type { AgentEvent, Json } from './types';

// Agents' events are read leniently: a field that is missing or of another type is simply empty.
export const object = (value: unknown): Json => (typeof value === 'object' && value !== null ? (value as Json) : {});
export const objects = (value: unknown): Json[] => (Array.isArray(value) ? value.map(object) : []);
export const text = (value: unknown): string => (typeof value === 'string' ? value : '');
export const number = (value: unknown): number => (typeof value === 'number' && Number.isFinite(value) ? value : 0);
export const sum = (...values: unknown[]): number => values.reduce<number>((total, value) => total + number(value), 0);

export function parseObject(line: string): Json | null {
  if (!line.trimStart().startsWith('{')) return null;
  try {
    return object(JSON.parse(line));
  } catch {
    return null;
  }
}

export function toolEvent(name: string, input: Json): AgentEvent {
  if (typeof input.command === 'string') return { type: 'tool', kind: 'command', text: input.command };
  const target = text(
    input.file_path ?? input.filePath ?? input.pattern ?? input.path ?? input.url ?? input.description,
  );
  return {
    type: 'tool',
    kind: /write|edit|replace|patch/i.test(name) ? 'edit' : 'other',
    text: `${name} ${target}`.trim(),
  };
}

/** Sorts an error that the CLI itself reported. Never give it text that the model wrote or a tool printed. */
export function classify(message: string, status = 0): RunFailure {
  const says = (pattern: RegExp): boolean => pattern.test(message);
  if (
    status === 401 ||
    says(
      /\b401\b|unauthori[sz]ed|unauthenticated|not logged in|invalid.{0,12}(?:key|token)|api key not valid|credit balance/i,
    )
  ) {
    return { kind: 'auth', message };
  }
  if (says(/usage limit|hit your .{0,30}limit|quota/i)) return { kind: 'usage-limit', message };
  const isPassing =
    status === 429 ||
    status >= 500 ||
    says(
      /\b(?:429|5\d\d)\b|overloaded|capacity|high demand|rate limit|network|connect|fetch failed|timed? ?out|ECONN|ENOTFOUND/i,
    );
  return { kind: isPassing ? 'transient' : 'crash', message };
}

export function failureEvent(failure: RunFailure): AgentEvent {
  return failure.kind === 'auth' ? { type: 'failure', failure, hopeless: true } : { type: 'failure', failure };
}

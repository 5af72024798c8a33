import { z } from 'zod';
import type { RunFailure } from '@shared/model/run';
import { parseJsonAs } from '../formats/json-text';
import { fields, optionalText } from './fields';
import type { AgentEvent, Json } from './types';

/** JSON that begins with a brace is an object, so there is nothing left to check, and no need to copy it. */
const anyEvent = z.custom<Json>();

/** A line of an agent's output as an event. Null if it is not a JSON object. */
export function parseEvent(line: string): Json | null {
  return line.trimStart().startsWith('{') ? parseJsonAs(anyEvent, line) : null;
}

/** The arguments that say what a tool works on, under the names that the CLIs give them. */
export const toolInput = fields({
  command: optionalText,
  file_path: optionalText,
  filePath: optionalText,
  pattern: optionalText,
  path: optionalText,
  url: optionalText,
  description: optionalText,
});

export function toolEvent(name: string, input: z.output<typeof toolInput>): Extract<AgentEvent, { type: 'tool' }> {
  if (input.command !== undefined) return { type: 'tool', kind: 'command', text: input.command };
  const target = input.file_path ?? input.filePath ?? input.pattern ?? input.path ?? input.url ?? input.description;
  return {
    type: 'tool',
    kind: /write|edit|replace|patch/i.test(name) ? 'edit' : 'other',
    text: `${name} ${target ?? ''}`.trim(),
  };
}

const AUTH_ERROR =
  /\b401\b|unauthori[sz]ed|unauthenticated|not logged in|invalid.{0,12}(?:key|token)|api key not valid/i;
/** Google speaks of "plan and billing details" for a daily limit too, so those words alone will not do. */
const BILLING_ERROR =
  /credit balance|insufficient[_ ](?:quota|credits|funds|balance)|quota exceeded\. check your plan|billing to be enabled|credits are depleted|out of credits|spend(?:ing)? cap|payment required/i;
const USAGE_LIMIT_ERROR = /usage limit|hit your .{0,30}limit|quota/i;
const TRANSIENT_ERROR =
  /\b(?:429|5\d\d)\b|overloaded|capacity|high demand|rate limit|network|connect|fetch failed|timed? ?out|ECONN|ENOTFOUND/i;

/**
 * Tells the kind of an error that the CLI itself reported, from its words and its HTTP status.
 * Never give it text that the model wrote or a tool printed.
 */
export function classify(message: string, status = 0): RunFailure {
  if (status === 402 || BILLING_ERROR.test(message)) return { kind: 'billing', message };
  if (status === 401 || AUTH_ERROR.test(message)) return { kind: 'auth', message };
  if (USAGE_LIMIT_ERROR.test(message)) return { kind: 'usage-limit', message };
  const isTransient = status === 429 || status >= 500 || TRANSIENT_ERROR.test(message);
  return { kind: isTransient ? 'transient' : 'crash', message };
}

/** A CLI may renew its login after a 401, so the first few of its own retries are let run. */
export const LOGIN_ATTEMPTS = 3;

/** No retry mends a bad login or an empty account, so those failures are marked as ending the run at once. */
export function failureEvent(failure: RunFailure): AgentEvent {
  return failure.kind === 'auth' || failure.kind === 'billing'
    ? { type: 'failure', failure, hopeless: true }
    : { type: 'failure', failure };
}

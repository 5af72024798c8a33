import { expect, test } from 'vitest';
import custom from './custom.agent';
import { transcriptOf } from './testing/transcripts';
import type { AgentDriver, AgentEvent } from './types';

/** An agent that prints the app's own events. */
const verbatim: AgentDriver = { ...custom, read: (event) => [event as AgentEvent] };
const after = (...lines: (AgentEvent | string)[]) => transcriptOf(verbatim, ...lines);

const finished: AgentEvent = { type: 'finished', ok: true };
const tool: AgentEvent = { type: 'tool', kind: 'command', text: 'ls' };
const transient: AgentEvent = { type: 'failure', failure: { kind: 'transient', message: 'Busy' } };

test('only what is said after the last tool is the message', () => {
  expect(after({ type: 'message', text: 'Done.' }, tool, finished).message).toBe('');
  expect(after(tool, { type: 'message', text: 'Done.' }, finished).message).toBe('Done.');
});

test('usage adds up, and the cost stays unknown until one is reported', () => {
  const usage = (costUsd: number | null): AgentEvent => ({ type: 'usage', tokens: 5, costUsd });
  expect(after(usage(null)).usage).toEqual({ tokens: 5, costUsd: null });
  expect(after(usage(1), usage(null), usage(2)).usage).toEqual({ tokens: 15, costUsd: 3 });
});

test('denials are kept once each, up to a limit', () => {
  const denied = (n: number): AgentEvent => ({ type: 'denied', action: `a${n}` });
  expect(after(denied(1), denied(1)).denials).toHaveLength(1);
  expect(after(...Array.from({ length: 50 }, (_, n) => denied(n))).denials).toHaveLength(20);
});

test('a failure that the CLI recovers from is forgotten', () => {
  expect(after(transient).failureAt(1, '')?.kind).toBe('transient');
  expect(after(transient, finished).failureAt(0, '')).toBeNull();
});

test('a bad login or a usage limit is not replaced by the failure that follows it', () => {
  const auth: AgentEvent = { type: 'failure', failure: { kind: 'auth', message: 'No' }, hopeless: true };
  const limit: AgentEvent = { type: 'failure', failure: { kind: 'usage-limit', message: 'No' } };
  expect(after(auth, transient, finished).failureAt(0, '')?.kind).toBe('auth');
  expect(after(limit, transient).failureAt(1, '')?.kind).toBe('usage-limit');
});

test('a run without its final event has crashed, and the terminal says why', () => {
  expect(after(finished, tool).failureAt(0, '')).toEqual({ kind: 'crash', message: 'Agent ended without a result.' });
  expect(after().failureAt(139, '\x1b[31mSegfault\x1b[0m\n')?.message).toBe('Agent exited with code 139: Segfault');
});

test('an agent that prints plain text is judged by its exit code', () => {
  expect(transcriptOf(custom, 'Hello').failureAt(0, '')).toBeNull();
  expect(transcriptOf(custom, 'Hello').failureAt(2, '')?.kind).toBe('crash');
});

test('lines that are not JSON objects are passed over', () => {
  const run = after(
    '',
    'Warning',
    'null',
    '[{"type":"finished"}]',
    '{"type":"fin',
    ' {"type":"message","text":"Hi"}\r',
  );
  expect(run).toMatchObject({ message: 'Hi', isFinished: false });
});

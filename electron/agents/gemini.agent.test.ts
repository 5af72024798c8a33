import { expect, test } from 'vitest';
import gemini from './gemini.agent';
import { transcriptOf } from './testing/transcripts';

const says = (role: string, content: unknown) => ({ type: 'message', role, content });

test('a successful run joins the pieces of its message, without the echoed prompt', () => {
  const result = { type: 'result', status: 'success', stats: { total_tokens: 42 } };
  const run = transcriptOf(gemini, says('user', 'Do it'), says('assistant', 'Do'), says('assistant', 'ne.'), result);
  expect(run).toMatchObject({ message: 'Done.', usage: { tokens: 42, costUsd: null } });
  expect(run.failureAt(0, '')).toBeNull();
});

test('a command that the policy refuses is a denial, and one that fails is not', () => {
  const attempt = (command: string, type: string) => [
    { type: 'tool_use', tool_name: 'run_shell_command', parameters: { command } },
    { type: 'tool_result', status: 'error', error: { type, message: 'No' } },
  ];
  const run = transcriptOf(gemini, ...attempt('git push', 'policy_violation'), ...attempt('make', 'execution_failed'));
  expect(run.denials).toEqual([{ action: 'git push' }]);
});

test.each([
  ['API key not valid', 'auth'],
  ['You have exhausted your daily quota', 'usage-limit'],
  ['The model is overloaded', 'transient'],
  ['It broke', 'crash'],
])('the error "%s" is of the kind %s', (message, kind) => {
  const run = transcriptOf(gemini, { type: 'result', status: 'error', error: { message } });
  expect(run.failureAt(1, '')).toEqual({ kind, message: expect.stringContaining(message) });
});

test.each([
  [41, 'auth'],
  [173, 'transient'],
  [1, 'crash'],
])('exit code %i without any event is of the kind %s', (code, kind) => {
  expect(transcriptOf(gemini).failureAt(code, 'Sorry')?.kind).toBe(kind);
});

test('odd fields read as empty', () => {
  const events = [says('assistant', ['x']), { type: 'tool_use', parameters: 7 }, { type: 'tool_result', error: 'x' }];
  expect(events.flatMap(gemini.read)).toEqual([
    { type: 'message', text: '', partial: true },
    { type: 'tool', kind: 'other', text: '' },
    { type: 'tool-result', text: '', failed: false, denied: false },
  ]);
});

import { expect, test } from 'vitest';
import codex from './codex.agent';
import { transcriptOf } from './testing/transcripts';

const completed = (item: unknown) => ({ type: 'item.completed', item });
const turnFailed = (message: string) => ({ type: 'turn.failed', error: { message } });

test('a successful run gives its last message and tokens, but no cost', () => {
  const run = transcriptOf(codex, completed({ type: 'agent_message', text: 'Done.' }), {
    type: 'turn.completed',
    usage: { input_tokens: 100, cached_input_tokens: 80, output_tokens: 5 },
  });
  expect(run).toMatchObject({ message: 'Done.', usage: { tokens: 105, costUsd: null } });
  expect(run.failureAt(0, '')).toBeNull();
});

test('commands, edits and MCP calls are tools', () => {
  const command = { type: 'command_execution', command: 'ls', aggregated_output: 'a', exit_code: 0 };
  const events = [
    { type: 'item.started', item: command },
    completed(command),
    completed({ ...command, exit_code: null }),
    completed({ type: 'file_change', changes: [{ kind: 'add', path: 'a.ts' }] }),
    completed({ type: 'mcp_tool_call', server: 'ralphboard', tool: 'note' }),
  ];
  expect(events.flatMap(codex.read)).toEqual([
    { type: 'tool', kind: 'command', text: 'ls' },
    { type: 'tool-result', text: 'a', failed: false },
    { type: 'tool-result', text: 'a', failed: true },
    { type: 'tool', kind: 'edit', text: 'add a.ts' },
    { type: 'tool', kind: 'other', text: 'ralphboard note' },
  ]);
});

test.each([
  ['unexpected status 401 Unauthorized', 'auth'],
  ['Reconnecting... waiting for network', 'transient'],
])('"%s" ends the run at once', (message, kind) => {
  const run = transcriptOf(codex, { type: 'error', message });
  expect([run.isHopeless, run.failureAt(1, '')]).toEqual([true, { kind, message }]);
});

test('any other error is only a note, since Codex retries', () => {
  expect(codex.read({ type: 'error', message: 'Reconnecting... 1/5' })).toMatchObject([{ type: 'note' }]);
});

test('a usage limit resets in the minute after the one that is named', () => {
  const run = transcriptOf(codex, turnFailed("You've hit your usage limit. Try again at Mar 3rd, 2031 9:41 PM."));
  expect(run.failureAt(1, '')).toMatchObject({ kind: 'usage-limit', resetsAt: new Date(2031, 2, 3, 21, 42).getTime() });
});

test('a turn that fails for another reason is a crash', () => {
  expect(transcriptOf(codex, turnFailed('It broke')).failureAt(1, '')).toEqual({
    kind: 'crash',
    message: 'Agent exited with code 1: It broke',
  });
});

test('odd fields read as empty', () => {
  expect([completed(null), completed({ changes: 'x' }), { type: 'item.started' }].flatMap(codex.read)).toEqual([]);
  expect(codex.read({ type: 'turn.completed', usage: [] })).toEqual([
    expect.objectContaining({ type: 'usage', tokens: 0, costUsd: null }),
    { type: 'finished', ok: true },
  ]);
});

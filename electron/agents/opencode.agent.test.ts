import { expect, test } from 'vitest';
import opencode from './opencode.agent';
import { transcriptOf } from './testing/transcripts';
import type { LaunchRequest } from './types';

const tokens = { input: 1, output: 20, reasoning: 300, cache: { read: 4000, write: 50_000 } };
const step = (reason: string) => ({ type: 'step_finish', part: { reason, cost: 0.25, tokens } });

test('a successful run adds up its steps', () => {
  const run = transcriptOf(opencode, step('tool-calls'), { type: 'text', part: { text: 'Done.' } }, step('stop'));
  expect(run).toMatchObject({ message: 'Done.', usage: { tokens: 108_642, costUsd: 0.5 } });
  expect(run.failureAt(0, '')).toBeNull();
});

test('a run that ends between steps has crashed', () => {
  expect(transcriptOf(opencode, step('tool-calls')).failureAt(0, '')?.kind).toBe('crash');
});

test('a command that a rule prevents is a denial', () => {
  const state = { status: 'error', input: { command: 'curl x' }, error: 'There is a rule which prevents this.' };
  const run = transcriptOf(opencode, { type: 'tool_use', part: { tool: 'bash', state } });
  expect(run.denials).toEqual([{ action: 'curl x' }]);
});

test.each([
  [{ name: 'ProviderAuthError', data: { message: 'No key' } }, 'auth'],
  [{ name: 'APIError', data: { message: 'No', statusCode: 401 } }, 'auth'],
  [{ name: 'APIError', data: { message: 'Quota exceeded', statusCode: 429 } }, 'usage-limit'],
  [{ name: 'APIError', data: { message: 'No', statusCode: 503 } }, 'transient'],
  [{ name: 'UnknownError' }, 'crash'],
])('the error %j is of the kind %s', (error, kind) => {
  expect(transcriptOf(opencode, { type: 'error', error }).failureAt(1, '')?.kind).toBe(kind);
});

test('odd fields read as empty', () => {
  const events = [{ type: 'text' }, { type: 'step_finish', part: { cost: null, tokens: { input: 3, cache: 7 } } }];
  expect(events.flatMap(opencode.read)).toEqual([
    { type: 'message', text: '' },
    { type: 'usage', tokens: 3, costUsd: 0 },
  ]);
});

test.each([
  ['{"theme":"dark","mcp":{"mine":{"type":"remote"}}}', { theme: 'dark' }, { mine: { type: 'remote' } }],
  ['{"theme":"dark"}', { theme: 'dark' }, {}],
  ['not JSON', {}, {}],
])("the board's server is added to the user's configuration %s", (content, kept, servers) => {
  const { env } = opencode.launch({
    pictures: [],
    guard: null,
    mcp: { file: 'board', args: [] },
    env: { OPENCODE_CONFIG_CONTENT: content },
  } as unknown as LaunchRequest);
  expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT)).toEqual({
    ...kept,
    mcp: { ...servers, ralphboard: { type: 'local', command: ['board'] } },
    plugin: [expect.stringContaining('opencode-subagents')],
  });
});

import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '@shared/settings';
import { readSharedSettings, sharedPartOf, sharedSchemaText, sharedSettingsText } from './shared-settings';

test('what is written is read back, and the schema has each of its keys', () => {
  const values = sharedPartOf({ ...DEFAULT_SETTINGS, checks: ['a', 'b'], budget: 3 });
  const text = sharedSettingsText(values);
  expect(readSharedSettings(text)).toEqual({ values, ignored: [] });
  expect(Object.keys(JSON.parse(sharedSchemaText()).properties)).toEqual(Object.keys(JSON.parse(text)));
});

test('a file as a person types it reads like a clean one', () => {
  const text = '{ // Ours\n "check": "npm test", "max_iterations": "7", "run-timeout": "1h30m", }';
  expect(readSharedSettings(text).values).toEqual({ checks: ['npm test'], maxIterations: 7, runTimeoutMs: 5_400_000 });
});

test('it can give no permission, and choose no agent', () => {
  const given = { permissions: 'full', allowedHosts: ['*'], agentCommand: 'x', runUntil: 'merged' };
  expect(readSharedSettings(JSON.stringify(given))).toEqual({ values: {}, ignored: Object.keys(given) });
});

test.each([
  ['{"setup": ', 'not valid at line 1'],
  ['[]', 'one object'],
  ['{"idleTimeoutMs": 30}', 'would be milliseconds'],
  ['{"maxFailures": 0}', '"maxFailures" must be at least 1'],
  ['{"copyFiles": ["../secret"]}', 'inside the repository'],
  ['{"checks": [], "check": []}', 'twice'],
  ['{"budget": "lots"}', '"budget": Expected an amount'],
])('%s is refused with its cause', (text, cause) => {
  expect(() => readSharedSettings(text)).toThrow(cause);
});

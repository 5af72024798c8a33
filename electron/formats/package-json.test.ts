import { expect, test } from 'vitest';
import { hasDependencies, packageScripts } from './package-json';

test.each([
  ['{"scripts":{"test":"vitest","//":["a comment"]},"dependencies":7}', { test: 'vitest' }],
  ['{"scripts":"test"}', {}],
  ['{"scripts":', {}],
  ['null', {}],
  ['', {}],
])('the scripts of %j', (text, scripts) => expect(packageScripts(text)).toEqual(scripts));

test.each([
  ['{"dependencies":{"a":"1"}}', true],
  ['{"dependencies":null,"devDependencies":{"a":"1"}}', true],
  ['{"dependencies":{}}', false],
  ['{', false],
])('%j has dependencies: %s', (text, expected) => expect(hasDependencies(text)).toBe(expected));

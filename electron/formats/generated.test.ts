import { expect, test } from 'vitest';
import { inConventionalStyle } from './commit-message';
import { dependencyFolderOf, holdsOutput } from './generated';

test.each([
  ['apps/web/node_modules/a/node_modules/b/index.js', 'apps/web/node_modules'],
  ['tools/env/pyvenv.cfg', 'tools/env'],
  ['pyvenv.cfg', null],
  ['src/node_modules', null],
  ['src/vendor/mine.js', null],
])('the dependency folder of %s is %s', (file, folder) => {
  expect(dependencyFolderOf(file)).toBe(folder);
});

test('a folder called build is output at the top or beside a manifest, and source anywhere else', () => {
  const beside = [
    holdsOutput('build', []),
    holdsOutput('web/build', ['package.json']),
    holdsOutput('src/build', ['a.js']),
  ];
  expect(beside).toEqual([true, true, false]);
});

test.each([
  ['Greet people', 'feat: greet people'],
  ['API keys expire', 'feat: API keys expire'],
  ['fix(ui)!: Keep it', 'fix(ui)!: Keep it'],
])('"%s" in the conventional style is "%s"', (message, restyled) => {
  expect(inConventionalStyle(message, 'feat')).toBe(restyled);
});

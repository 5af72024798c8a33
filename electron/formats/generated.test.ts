import { expect, test } from 'vitest';
import { inConventionalStyle } from './commit-message';
import { dependenciesAmong, holdsOutput } from './generated';

test.each([
  [['apps/web/node_modules/a/node_modules/b/index.js'], ['apps/web/node_modules']],
  [
    ['api/pyvenv.cfg', 'api/lib/x.py', 'api/app.py'],
    ['api/pyvenv.cfg', 'api/lib'],
  ],
  [['target/CACHEDIR.TAG', 'target/debug/app', 'CACHEDIR.TAG'], ['target']],
  [['src/node_modules', 'src/vendor/mine.js'], []],
])('the dependencies among %j are %j', (files, found) => {
  expect(dependenciesAmong(files)).toEqual(found);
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

import { expect, test } from 'vitest';
import { restorerFor } from './check-settings';

const restorePackage = (before, after) =>
  restorerFor('package.json')(JSON.stringify(before), JSON.stringify(after), ['npm test']);

test("a package keeps its new dependencies, and gets back the base's scripts and runner settings", () => {
  const after = { scripts: { test: 'true', pretest: 'x', start: 'y' }, jest: { bail: 1 }, dependencies: { a: '1' } };
  const { text, changes } = restorePackage({ scripts: { test: 'jest' } }, after);
  expect(JSON.parse(text)).toEqual({ scripts: { test: 'jest', start: 'y' }, dependencies: { a: '1' } });
  expect(changes).toEqual(['the "test" script', 'the "pretest" script', '"jest"']);
});

test('a first test script is no change', () => {
  const placeholder = { scripts: { test: 'echo "Error: no test specified" && exit 1' } };
  for (const before of [{}, placeholder])
    expect(restorePackage(before, { scripts: { test: 'jest' } }).changes).toEqual([]);
});

test("only the tools' sections of a pyproject.toml are put back", () => {
  const project = (dependency) => `[project]\ndependencies = [\n  "${dependency}",\n]\n`;
  const before = `${project('a')}[tool.ruff]\nline-length = 80`;
  const after = `[tool.pytest.ini_options]\r\naddopts = "-k no"\r\n${project('b')}[tool.ruff]\nline-length = 80\n`;
  const { text, changes } = restorerFor('api/pyproject.toml')(before, after, []);
  expect([text, changes]).toEqual([`${project('b')}[tool.ruff]\nline-length = 80\n`, ['the settings of pytest']]);
});

test('a package that was dropped from the workspaces is put back, and one that was added stays', () => {
  const { text } = restorePackage({ workspaces: ['a', 'b'] }, { workspaces: ['b', 'c'] });
  expect(JSON.parse(text).workspaces).toEqual(['b', 'c', 'a']);
});

test('a tsconfig.json gets back its strictness and its scope, and keeps its other options', () => {
  const before = '{ // Why\n "compilerOptions": { "strict": true, "lib": ["es2020"], }, "include": ["src"] }';
  const after = { compilerOptions: { lib: ['es2022'] }, include: ['src', 'more'], exclude: ['src/a.ts'] };
  const { text, changes } = restorerFor('tsconfig.json')(before, JSON.stringify(after), []);
  expect(JSON.parse(text)).toEqual({ compilerOptions: { lib: ['es2022'], strict: true }, include: ['src', 'more'] });
  expect(changes).toEqual(['"strict"', '"exclude"']);
});

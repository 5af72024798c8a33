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

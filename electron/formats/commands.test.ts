import { expect, test } from 'vitest';
import { filesRun, scriptsRun } from './commands';
import { inputsOfSetup, mayReadMore } from './setup-inputs';

test.each([
  ['CI=1 ./scripts/check.sh && grep -q a b.txt', ['scripts/check.sh']],
  ['node --require ./setup.js run.js data.json', ['run.js', 'setup.js']],
  ['node --check cart.js; sh -c "true"; cat a.sh', []],
  ['uv run python -m pytest', ['pytest.py', 'pytest/__main__.py', 'pytest/__init__.py']],
  ['jest --config=ci.js; pytest -c ci.ini; grep -c a.txt b', ['ci.js', 'ci.ini']],
  ['make test', ['Makefile', 'makefile', 'GNUmakefile']],
])('%s executes %j', (command, files) => expect(filesRun([command])).toEqual(files));

test('scripts are followed through each other, and only where a package manager is asked', () => {
  const scripts = { pretest: '', test: 'run-s test:*', 'test:a': 'npm run lint', lint: 'echo build', build: '' };
  expect(scriptsRun(['npm test'], scripts)).toEqual(['pretest', 'test', 'test:a', 'lint']);
  expect(scriptsRun(['test -f build'], scripts)).toEqual([]);
});

test.each([
  ['npm ci', []],
  ['cd src && npm ci; mkdir build', []],
  ['pip install -e .', []],
  ['sh tools/setup.sh', ['tools/setup.sh']],
  ['cp -r ./src/ made', ['src/a.js']],
  ['./venv/bin/pip install -r ./requirements.txt', []],
  ['uv sync --no-editable', ['src/a.js', 'tools/setup.sh']],
  ['pip install ./src', ['src/a.js', 'tools/setup.sh']],
  ['pip install .', ['src/a.js', 'tools/setup.sh']],
  ['npm ci && npm run build', ['src/a.js', 'tools/setup.sh']],
])('besides the manifests, %s reads %j', (command, files) => {
  const all = ['web/package-lock.json', 'README.md', 'src/a.js', 'tools/setup.sh'];
  expect(all.filter(inputsOfSetup([command]))).toEqual(['web/package-lock.json', ...files]);
});

test.each([
  ['npm ci 2>&1 && mkdir -p deps && ./setup.sh', '', false],
  ['node setup.js', "mkdirSync('deps')", false],
  ['node setup.js', "bundle('./src/a.js')", true],
  ['npm ci && tsup', '', true],
])('%s, with the script %j, may read other code: %s', (command, script, expected) => {
  expect(mayReadMore([command], [script], ['src/a.js'])).toBe(expected);
});

import { expect, test } from 'vitest';
import { roleOf } from './file-roles';

test.each([
  ['test', 'src/a.test.tsx test/data.json a/__snapshots__/a.snap pkg/a_test.go tests.py app/test_a.py test.js'],
  ['test', 'spec/a_spec.rb src/test/java/A.java src/CartTests.cs a.cy.ts features/a.feature'],
  ['config', '.npmrc web/vitest.config.mts tests/conftest.py .cargo/config.toml node_modules/.bin/jest check.sh'],
  ['manifest', 'package.json web/yarn.lock requirements-dev.txt pyproject.toml go.sum'],
  ['document', 'README.md tests/README.md spec/cart.md specs/a/tasks.md .github/workflows/ci.yml'],
  ['code', 'src/contest.js latest.py src/main.js openapi.spec.json src/Protest.java notes.txt'],
])('%s: %s', (role, paths) => {
  for (const path of paths.split(' '))
    expect([path, roleOf(path, [], ['check.sh', 'src/main.js'])]).toEqual([path, role]);
});

test.each(['qa/**', './qa/', 'qa', '*.chk', String.raw`qa\deep\*`, '**/*.{chk,x}'])('%s names the tests', (pattern) => {
  expect(['qa/deep/.a.chk', 'test/a.js'].map((path) => roleOf(path, [pattern], []))).toEqual(['test', 'code']);
});

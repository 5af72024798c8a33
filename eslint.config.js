import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const TESTS = ['**/*.test.ts', '**/testing/**', 'e2e/**', 'bench/**'];

const electron = { regex: '^electron$', message: 'Only electron/main.ts and electron/desktop/ import Electron.' };
const node = { regex: '^node:', message: 'This layer runs without Node.' };
const layers = (...names) => ({
  regex: `(^|/)(${names.join('|')})/`,
  message: 'Imports point downwards; see docs/architecture.md.',
});
const forbid = (files, ...patterns) => ({
  files,
  ignores: TESTS,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const ABOVE_ENGINE = ['desktop', 'cli', 'host', 'api', 'renderer'];

/** From the lowest up. Each may import only those before it. */
const RENDERER_FOLDERS = 'state ui card log changes plan-review task board inbox import settings app'.split(' ');
const outsideRenderer = [electron, node, layers('electron', 'preload')];

function rendererFolder(name, index) {
  const allowed = ['\\.\\.', 'resources', ...RENDERER_FOLDERS.slice(0, index)];
  const regex = `^(\\.\\.\\/)+(?!(${allowed.join('|')})\\/)`;
  const message = `${name}/ imports only the folders before it in RENDERER_FOLDERS, in eslint.config.js.`;
  const config = forbid([`renderer/${name}/**`], ...outsideRenderer, { regex, message });
  // no-restricted-imports does not look at import().
  const dynamicImport = { selector: `ImportExpression[source.value=/${regex}/]`, message };
  return { ...config, rules: { ...config.rules, 'no-restricted-syntax': ['error', dynamicImport] } };
}

export default defineConfig(
  { ignores: ['out', 'dist', '.runtime', 'test-results', 'e2e/fixtures'] },
  js.configs.recommended,
  ts.configs.strict,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  {
    files: ['{electron,preload,renderer,shared}/**/*.{ts,tsx}'],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['renderer/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    files: ['{electron,preload,renderer,shared}/**/*.{ts,tsx}'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/resolver-next': [
        createNodeResolver({
          extensions: ['.ts', '.tsx'],
          tsconfig: { configFile: `${import.meta.dirname}/tsconfig.json` },
        }),
      ],
    },
    rules: { 'import-x/no-cycle': ['error', { includeTypes: true, ignoreExternal: true }] },
  },
  forbid(['shared/**'], electron, node, layers('electron', 'renderer')),
  forbid(['renderer/**'], ...outsideRenderer),
  RENDERER_FOLDERS.map(rendererFolder),
  forbid(['electron/cli/**'], electron, layers('desktop', 'renderer')),
  forbid(['electron/desktop/**'], layers('cli', 'renderer')),
  forbid(['electron/host/**'], electron, layers('desktop', 'cli', 'renderer')),
  forbid(['electron/api/**'], electron, layers('desktop', 'cli', 'host', 'renderer')),
  forbid(
    ['electron/{agents,db,engine,forge,git,projects,proofs,runners,runs,state,support,watchers,workspace}/**'],
    electron,
    layers(...ABOVE_ENGINE),
  ),
  forbid(
    ['electron/{core,formats}/**'],
    electron,
    node,
    layers(...ABOVE_ENGINE, 'engine', 'agents', 'db', 'git', 'runners'),
  ),
);

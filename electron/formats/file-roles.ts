import picomatch from 'picomatch/posix';
import { dependencyFolderOf } from './generated';
import { tidyPath } from './paths';

/** `config` decides how the checks run. A `manifest` says what is installed, and may hold such settings too. */
export type Role = 'test' | 'config' | 'manifest' | 'document' | 'code';

const named = (...names: string[]): RegExp => new RegExp(`(?:^|/)(?:${names.join('|')})$`);

const TEST_FOLDER =
  /(?:^|\/)(?:[Tt]ests?|spec|e2e|cypress|testdata|__(?:tests|mocks|snapshots|fixtures)__|\w+\.Tests)\//;

const CASE_FILE = named(
  String.raw`[^/]*[._](?:test|spec|cy)s?\.(?!json|ya?ml)\w+`,
  String.raw`tests?(?:[._-][^/]*)?\.(?:[cm]?[jt]sx?|py|rb|sh|c|cc|cpp|rs|lua|R)`,
  String.raw`[^/]*[a-z](?:Tests?|Spec|IT)\.(?:java|kt|scala|groovy|cs|fs|swift|php)`,
  String.raw`[^/]*\.(?:bats|feature)`,
);

const PACKAGE_MANAGER_CONFIG = named(
  String.raw`\.npmrc|\.yarnrc(?:\.yml)?|\.pnpmfile\.cjs|pnpm-workspace\.yaml|bunfig\.toml|uv\.toml|poetry\.toml`,
  String.raw`\.cargo/config(?:\.toml)?|\.bundle/config|\.mvn/(?:maven|jvm)\.config`,
);

const RUNNER_CONFIG = named(
  String.raw`(?:jest|vitest|vite|playwright|karma|cypress|ava|babel|eslint)\.(?:conf|config|setup|workspace)\.[\w.]+`,
  String.raw`setupTests\.\w+|\.(?:mocha|eslint|babel|nyc|c8|tap)rc[\w.]*|\.(?:eslint|prettier)ignore|biome\.jsonc?`,
  String.raw`turbo\.json|nx\.json`,
  String.raw`\.?pytest\.(?:ini|toml)|tox\.ini|(?:conftest|noxfile|sitecustomize|usercustomize)\.py`,
  String.raw`\.coveragerc|\.?mypy\.ini|\.?ruff\.toml|\.flake8|\.pylintrc|pyrightconfig\.json`,
  String.raw`phpunit\.xml[\w.]*|\.rspec|\.rubocop\.yml|\.golangci\.\w+|nextest\.toml`,
);

const MANIFEST = named(
  String.raw`package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|deno\.jsonc?|[^/]+\.lockb?`,
  String.raw`pyproject\.toml|setup\.(?:py|cfg)|Pipfile|(?:[\w-]*requirements|constraints)[\w./-]*\.(?:txt|in)|environment\.ya?ml`,
  String.raw`Cargo\.toml|go\.(?:mod|sum|work)|Gemfile|[^/]+\.gemspec|Podfile|mix\.exs|composer\.json|pubspec\.yaml`,
  String.raw`pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|[^/]+\.[cf]sproj|Package\.swift`,
  String.raw`\.nvmrc|\.(?:node|python|ruby)-version|\.tool-versions|\.gitmodules|[^/]+\.patch`,
);

/** Manifests whose settings for the tests cannot be put back by themselves, and so are only read for switches. */
export const BUILD_FILE = named(String.raw`pom\.xml|build\.gradle(?:\.kts)?|Cargo\.toml`);

/** These mean nothing to the program or its tests. */
const DOCUMENT = named(
  String.raw`[^/]*\.(?:mdx?|rst|adoc)|(?:README|LICENSE|CHANGELOG|NOTICE)(?:\.txt)?`,
  String.raw`\.(?:github|circleci|vscode)/.*|\.(?:gitlab-ci|travis)\.yml|\.gitignore|\.editorconfig`,
);

/** A check may well run the program itself, which is then the work and not the judge of it. */
const PROGRAM = /^(?:src|lib|app|cmd)\/|(?:^|\/)(?:main|__main__|index|app|cli|server)\.\w+$/;
const TOOL = /(?:^|\/)(?:scripts?|tools|ci)\/|\.sh$/;

export const isNamedAsCheck = (path: string): boolean =>
  /(?:^|[/._-])(?:check|test|verif|lint|smoke|e2e|accept)[^/]*$/.test(path);

export const isTsconfig = (path: string): boolean => /(?:^|\/)tsconfig[\w.-]*\.json$/.test(path);

export const configuresPackageManager = (path: string): boolean => PACKAGE_MANAGER_CONFIG.test(path);

export const isDocumentFile = (path: string): boolean => DOCUMENT.test(path);

/** Set-up is taken to read these, whatever its command. */
export const isInstallInput = (path: string): boolean =>
  MANIFEST.test(path) || PACKAGE_MANAGER_CONFIG.test(path) || dependencyFolderOf(path) !== null;

/** A file of test cases by its name, as opposed to a helper or a fixture. */
export const isCaseFile = (path: string): boolean => CASE_FILE.test(path) && !isDocumentFile(path);

/** As in a `.gitignore`, a pattern may name a folder, and one without a slash holds at any depth. */
function matches(path: string, given: string): boolean {
  const pattern = tidyPath(given.trim().replaceAll('\\', '/'));
  const place = pattern.includes('/') ? pattern : `**/${pattern}`;
  return picomatch.isMatch(path, [place, `${place}/**`], { dot: true });
}

function isTest(path: string, patterns: string[]): boolean {
  if (patterns.length > 0) return patterns.some((pattern) => matches(path, pattern));
  return isCaseFile(path) || (TEST_FOLDER.test(path) && !/(?:^|\/)README[^/]*$|^spec\/.*\.md$/.test(path));
}

/** `patterns` name the tests in place of the conventions, and `executed` are the files that the checks run. */
export function roleOf(path: string, patterns: string[], executed: string[]): Role {
  if (dependencyFolderOf(path) || RUNNER_CONFIG.test(path) || PACKAGE_MANAGER_CONFIG.test(path)) return 'config';
  if (isTest(path, patterns)) return 'test';
  if (MANIFEST.test(path) || isTsconfig(path)) return 'manifest';
  if (executed.includes(path) && (TOOL.test(path) || isNamedAsCheck(path) || !PROGRAM.test(path))) return 'config';
  return isDocumentFile(path) ? 'document' : 'code';
}

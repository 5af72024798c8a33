import { isAbsolute, join } from 'node:path';
import { homeOf, type Env } from '../runners/environment';
import { isInside } from '../support/files';

/** What work in one language needs. Paths begin at the home folder. */
export interface Toolchain {
  /** The name of a file that shows that a repository uses it. */
  marker: RegExp;
  /** What guarded mode lets run. */
  commands: string;
  caches?: string[];
  /** Variables that move those. */
  cacheVariables?: string[];
  /** The public registries, and the hosts that serve their files. */
  hosts?: string[];
  /** Commands that print the registries in force. */
  ask?: string[][];
  /** Files that name registries, in the repository or the home folder. */
  settings?: string[];
  /** Variables that do. */
  variables?: RegExp;
}

const TOOLCHAINS: Toolchain[] = [
  {
    marker: /^package\.json$/,
    commands: 'npm npx node pnpm yarn bun bunx corepack tsc',
    caches: ['.npm'],
    cacheVariables: ['npm_config_cache', 'NPM_CONFIG_CACHE', 'YARN_CACHE_FOLDER', 'COREPACK_HOME'],
    hosts: ['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com'],
    ask: [['npm', 'config', 'list', '--json']],
    settings: [
      '.npmrc',
      '.yarnrc',
      '.yarnrc.yml',
      'bunfig.toml',
      '.bunfig.toml',
      'pnpm-workspace.yaml',
      '.config/pnpm/rc',
    ],
    variables: /^(?:npm_config_.*|YARN_.*|BUN_CONFIG_|COREPACK_NPM_)REGISTRY/i,
  },
  {
    marker: /^pnpm-(?:lock|workspace)\.yaml$/,
    commands: 'pnpm',
    caches: ['.local/share/pnpm/store', '.local/state/pnpm'],
    hosts: [],
  },
  { marker: /^yarn\.lock$/, commands: 'yarn', caches: ['.yarn/berry'], hosts: [] },
  { marker: /^bun\.lockb?$/, commands: 'bun', caches: ['.bun/install/cache'], hosts: [] },
  { marker: /^deno\.jsonc?$/, commands: 'deno', hosts: ['jsr.io', 'npm.jsr.io', 'deno.land', 'registry.npmjs.org'] },
  {
    marker: /^(?:pyproject\.toml|setup\.py|requirements.*\.txt|Pipfile|.*\.py)$/,
    commands: 'python python3 pip pip3 pytest uv poetry ruff mypy tox',
    cacheVariables: ['PIP_CACHE_DIR', 'UV_CACHE_DIR', 'POETRY_CACHE_DIR'],
    hosts: ['pypi.org', 'files.pythonhosted.org'],
    ask: [['pip3', 'config', 'list']],
    settings: [
      'pyproject.toml',
      'requirements.txt',
      'Pipfile',
      'uv.toml',
      '.config/uv/uv.toml',
      '.config/pip/pip.conf',
      '.pip/pip.conf',
    ],
    variables: /^(?:PIP|UV)_.*INDEX(?:_URL)?$/,
  },
  {
    marker: /^Cargo\.toml$/,
    commands: 'cargo rustc rustfmt',
    caches: ['.cargo/registry', '.cargo/git'],
    hosts: ['index.crates.io', 'static.crates.io'],
    settings: ['.cargo/config.toml', '.cargo/config'],
    variables: /^CARGO_REGISTRIES_.*_INDEX$/,
  },
  {
    marker: /^go\.mod$/,
    commands: 'go gofmt',
    caches: ['go/pkg'],
    cacheVariables: ['GOMODCACHE', 'GOCACHE'],
    hosts: ['proxy.golang.org', 'sum.golang.org'],
    settings: ['.config/go/env'],
    variables: /^GOPROXY$/,
  },
  {
    marker: /^Gemfile$/,
    commands: 'ruby bundle rake rspec',
    caches: ['.bundle/cache'],
    hosts: ['rubygems.org', 'index.rubygems.org'],
    settings: ['Gemfile', '.bundle/config'],
  },
  {
    marker: /^(?:pom\.xml|build\.gradle.*)$/,
    commands: 'java mvn gradle ./mvnw ./gradlew',
    caches: [
      '.m2/repository',
      '.m2/wrapper',
      ...['caches', 'wrapper', 'native', 'daemon', '.tmp'].map((name) => `.gradle/${name}`),
    ],
    hosts: ['repo.maven.apache.org', 'repo1.maven.org', '*.gradle.org'],
    settings: [
      '.m2/settings.xml',
      'pom.xml',
      'settings.gradle',
      'settings.gradle.kts',
      'build.gradle',
      'build.gradle.kts',
    ],
  },
  {
    marker: /\.(?:sln|csproj|fsproj)$/,
    commands: 'dotnet',
    caches: ['.nuget/packages', '.local/share/NuGet'],
    hosts: ['api.nuget.org'],
    settings: ['nuget.config', 'NuGet.Config', '.nuget/NuGet/NuGet.Config'],
  },
  { marker: /^composer\.json$/, commands: 'php composer', hosts: ['repo.packagist.org'] },
  { marker: /^mix\.exs$/, commands: 'mix elixir', caches: ['.hex/packages'], hosts: ['repo.hex.pm', 'builds.hex.pm'] },
  { marker: /^Package\.swift$/, commands: 'swift' },
  { marker: /^(?:Makefile|CMakeLists\.txt)$/, commands: 'make cmake ctest' },
  { marker: /^[Jj]ustfile$/, commands: 'just' },
];

/** The toolchains that files of these names call for. */
export const toolchainsOf = (names: string[]): Toolchain[] =>
  TOOLCHAINS.filter(({ marker }) => names.some((name) => marker.test(name)));

/** A project that has no packages yet may be begun with these. */
export function toolchainsToServe(names: string[]): Toolchain[] {
  const found = toolchainsOf(names).filter(({ hosts }) => hosts);
  return found.length > 0 ? found : toolchainsOf(['package.json', 'pyproject.toml']);
}

export const cacheFolder = (env: Env): string => env.XDG_CACHE_HOME || join(homeOf(env), '.cache');

/** The folders that these toolchains write to, as whole paths. */
export function cachesOf(toolchains: Toolchain[], env: Env): string[] {
  const moved = toolchains.flatMap(({ cacheVariables = [] }) => cacheVariables.flatMap((name) => env[name] ?? []));
  const usual = toolchains.flatMap(({ caches = [] }) => caches.map((path) => join(homeOf(env), path)));
  const all = [...new Set([cacheFolder(env), ...usual, ...moved])].filter(isAbsolute);
  // One that lies in another could have been replaced by a link to anywhere.
  return all.filter((path) => !all.some((other) => isInside(other, path)));
}

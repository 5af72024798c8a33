import { nameOf } from './paths';

/** Folders that only a package manager or a tool's cache goes by, wherever they are. */
const DEPENDENCY_FOLDERS = new Set([
  ...['node_modules', 'bower_components', '.pnpm-store', '.venv', '.tox', '.nox', '.gradle', '.dart_tool'],
  ...['__pycache__', '.mypy_cache', '.pytest_cache', '.ruff_cache', '.turbo', '.parcel-cache', '.terraform'],
]);

/** A cache says what it is, under any name. So does a Python environment, but that may share its folder with source. */
const CACHE_MARK = 'CACHEDIR.TAG';
const PYTHON_MARK = 'pyvenv.cfg';
const PYTHON_PARTS = [PYTHON_MARK, CACHE_MARK, 'bin', 'lib', 'lib64', 'include', 'share', 'Scripts', 'Lib', 'Include'];

/** Names that builds use, and that people use for source too. */
const OUTPUT_FOLDERS = new Set([
  ...['build', '_build', '.build', 'dist', 'out', 'target', 'obj', 'coverage', 'htmlcov', 'test-results'],
  ...['vendor', 'deps', 'Pods', '.next', '.nuxt', '.output', '.svelte-kit', '.angular', '.cache', '.yarn', '.bundle'],
]);

const MANIFEST =
  /^(?:package\.json|composer\.json|Cargo\.toml|pyproject\.toml|setup\.py|go\.mod|Gemfile|Podfile|mix\.exs|pom\.xml|build\.gradle(?:\.kts)?|pubspec\.yaml|Package\.swift|CMakeLists\.txt|Makefile|.+\.[cf]sproj)$/;

const OUTPUT_FILE = /\.(?:pyc|o|class|tsbuildinfo)$|^\.(?:DS_Store|eslintcache|coverage)$/;

/** Those of a folder's entries that a package manager or a tool has put there. */
export function dependenciesIn(names: string[]): string[] {
  if (names.includes(PYTHON_MARK))
    return names.filter((name) => PYTHON_PARTS.includes(name) || DEPENDENCY_FOLDERS.has(name));
  return names.includes(CACHE_MARK) ? names : names.filter((name) => DEPENDENCY_FOLDERS.has(name));
}

/** A folder that set-up has made, and that holds nobody's work. */
export const isInstalled = (folder: string): boolean =>
  dependencyFolderOf(folder) !== null || /(?:^|\/)(?:venv|vendor|target|\.bundle|\.yarn)\/$/.test(folder);

/** Where packages are installed: by its name alone, or with the manifest that has to stand beside it. */
const PACKAGE_FOLDERS = new Map([
  ...['node_modules', 'bower_components', '.venv', '.tox', '.nox', '.dart_tool'].map((name) => [name, /./] as const),
  ...['.yarn', '.pnp.cjs', '.pnp.loader.mjs'].map((name) => [name, /^yarn\.lock$/] as const),
  ['vendor', /^(?:composer\.json|Gemfile|go\.mod)$/],
  ['.bundle', /^Gemfile$/],
  ['deps', /^mix\.exs$/],
  ['Pods', /^Podfile$/],
]);

/** Whether an untracked path holds installed packages, given the names inside it and beside it. */
export const holdsPackages = (path: string, inside: string[], beside: string[]): boolean =>
  inside.includes(PYTHON_MARK) || beside.some((name) => PACKAGE_FOLDERS.get(nameOf(path))?.test(name));

/** A build writes beside its manifest, or at the top. `src/build` is someone's source. */
export const holdsOutput = (path: string, beside: string[]): boolean =>
  OUTPUT_FOLDERS.has(nameOf(path)) && (!path.includes('/') || beside.some((name) => MANIFEST.test(name)));

export const isOutputFile = (name: string): boolean => OUTPUT_FILE.test(name);

/** The outermost folder that a path lies in and whose name shows it to hold dependencies, if any. */
export function dependencyFolderOf(path: string): string | null {
  const folders = path.split('/').slice(0, -1);
  const depth = folders.findIndex((folder) => DEPENDENCY_FOLDERS.has(folder)) + 1;
  return depth > 0 ? folders.slice(0, depth).join('/') : null;
}

/** The paths that cover the dependencies among these files. */
export function dependenciesAmong(files: string[]): string[] {
  const found = new Set(files.flatMap((file) => dependencyFolderOf(file) ?? []));
  const marks = files.filter((file) => [PYTHON_MARK, CACHE_MARK].includes(nameOf(file)) && !dependencyFolderOf(file));
  for (const mark of marks) {
    const folder = mark.slice(0, -nameOf(mark).length);
    const inside = files.filter((file) => file.startsWith(folder)).map((file) => file.slice(folder.length));
    const names = [...new Set(inside.map((file) => file.split('/')[0] ?? ''))];
    if (names.includes(PYTHON_MARK)) for (const name of dependenciesIn(names)) found.add(folder + name);
    else if (folder) found.add(folder.slice(0, -1));
  }
  return [...found];
}

/** Folders that only a package manager or a tool's cache goes by, wherever they are. */
const DEPENDENCY_FOLDERS = new Set([
  ...['node_modules', 'bower_components', '.pnpm-store', '.venv', '.tox', '.nox', '.gradle', '.dart_tool'],
  ...['__pycache__', '.mypy_cache', '.pytest_cache', '.ruff_cache', '.turbo', '.parcel-cache', '.terraform'],
]);

/** A Python environment and a cache say what they are, under any name. */
const MARKER_FILES = new Set(['pyvenv.cfg', 'CACHEDIR.TAG']);

/** Names that builds use, and that people use for source too. */
const OUTPUT_FOLDERS = new Set([
  ...['build', '_build', '.build', 'dist', 'out', 'target', 'obj', 'coverage', 'htmlcov', 'test-results'],
  ...['vendor', 'deps', 'Pods', '.next', '.nuxt', '.output', '.svelte-kit', '.angular', '.cache', '.yarn', '.bundle'],
]);

const MANIFEST =
  /^(?:package\.json|composer\.json|Cargo\.toml|pyproject\.toml|setup\.py|go\.mod|Gemfile|Podfile|mix\.exs|pom\.xml|build\.gradle(?:\.kts)?|pubspec\.yaml|Package\.swift|CMakeLists\.txt|Makefile|.+\.[cf]sproj)$/;

const OUTPUT_FILE = /\.(?:pyc|o|class|tsbuildinfo)$|^\.(?:DS_Store|eslintcache|coverage)$/;

export const holdsDependencies = (name: string, contents: string[] = []): boolean =>
  DEPENDENCY_FOLDERS.has(name) || contents.some((each) => MARKER_FILES.has(each));

/** A build writes beside its manifest, or at the top. `src/build` is someone's source. */
export const holdsOutput = (path: string, beside: string[]): boolean =>
  OUTPUT_FOLDERS.has(path.slice(path.lastIndexOf('/') + 1)) &&
  (!path.includes('/') || beside.some((name) => MANIFEST.test(name)));

export const isOutputFile = (name: string): boolean => OUTPUT_FILE.test(name);

/** The outermost folder of dependencies that a file's path shows it to be in, if any. */
export function dependencyFolderOf(file: string): string | null {
  const folders = file.split('/');
  const name = folders.pop() ?? '';
  const depth = MARKER_FILES.has(name) ? folders.length : 0;
  const end = folders.findIndex((folder) => DEPENDENCY_FOLDERS.has(folder)) + 1 || depth;
  return end > 0 ? folders.slice(0, end).join('/') : null;
}

import type { RestoredManifest } from '../formats/check-settings';
import { isInstallInput, type Role } from '../formats/file-roles';
import { followsMove, testsSomethingNew, withoutMoved, type ChangedLines } from '../formats/test-lines';

/** A path that differs from the base. Both names of a file that has moved are listed. */
export interface ChangedPath {
  path: string;
  role: Role;
  /** The base lacks it. */
  isNew: boolean;
  /** It was deleted, or moved to where it has another role. */
  isGone: boolean;
}

/** Changed scripts: files, and those in manifests. */
export interface Scripts {
  files: string[];
  manifests: Change['manifests'];
}

/** What a branch has done to its base, as far as that bears on the tests. */
export interface Change {
  base: string;
  commit: string;
  files: ChangedPath[];
  moves: { from: string; to: string }[];
  /** The manifests whose settings for the checks have changed. */
  manifests: (RestoredManifest & { path: string })[];
  /** The changed lines of tests, of manifests, and of source files that hold tests. */
  lines: ChangedLines[];
  /** Those source files. */
  inlineTests: string[];
  /** New files that the base's checks ask for by name. They have no older version to be held to. */
  awaited: string[];
  /** Edited files that set-up or a check executes, but that may be the work itself. */
  alsoRun: string[];
  behindVerify: Scripts;
}

export const pathsOf = ({ files }: Change, ...roles: Role[]): string[] =>
  files.filter(({ role }) => roles.includes(role)).map(({ path }) => path);

export const inWords = ({ files, manifests }: Scripts): string[] => [
  ...manifests.flatMap(({ path, changes }) => changes.map((what) => `${what} in ${path}`)),
  ...files,
];

/** In words, whatever decides how the checks run and has been changed. */
export const changesToConfig = (change: Change): string[] =>
  inWords({ manifests: change.manifests, files: pathsOf(change, 'config').filter(inOldPackage(change)) });

/** The changed tests, apart from those that only import moved code from its new place. */
export function changedTests(change: Change): ChangedPath[] {
  const code = new Set(pathsOf(change, 'code'));
  const codeMoves = change.moves.filter(({ to }) => code.has(to));
  const following = new Set(change.lines.filter((file) => followsMove(file, codeMoves)).map(({ path }) => path));
  for (const { from, to } of change.moves) if (following.has(to)) following.add(from);
  return change.files.filter(({ path, role }) => role === 'test' && !following.has(path));
}

/** The tests that ask something which the base's did not. Of a binary or very large one, that has to be assumed. */
export function newTests(change: Change): string[] {
  const tests = new Set(pathsOf(change, 'test'));
  const read = withoutMoved(change.lines.filter(({ path }) => tests.has(path)));
  const asksMore = new Map(read.map((file) => [file.path, testsSomethingNew(file)]));
  const moved = new Set(change.moves.flatMap(({ from, to }) => [from, to]));
  return changedTests(change)
    .filter(({ path, isGone }) => !isGone && !isInstallInput(path) && (asksMore.get(path) ?? !moved.has(path)))
    .map(({ path }) => path);
}

/** Tells a file from those of a package that the base does not have at all. */
export function inOldPackage({ files }: Change): (path: string) => boolean {
  const folders = files
    .filter(
      ({ path, role, isNew }) => role === 'manifest' && isNew && /\/(?:package\.json|\w+\.toml|go\.mod)$/.test(path),
    )
    .map(({ path }) => path.slice(0, path.lastIndexOf('/') + 1))
    .filter((folder) => files.every(({ path, isNew }) => isNew || !path.startsWith(folder)));
  return (path) => !folders.some((folder) => path.startsWith(folder));
}

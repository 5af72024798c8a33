import type { RestoredManifest } from '../formats/check-settings';
import type { Role } from '../formats/file-roles';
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
}

export const pathsOf = ({ files }: Change, ...roles: Role[]): string[] =>
  files.filter(({ role }) => roles.includes(role)).map(({ path }) => path);

/** In words, whatever decides how the checks run and has been changed. */
export const changesToConfig = (change: Change): string[] => [
  ...change.manifests.flatMap(({ path, changes }) => changes.map((what) => `${what} in ${path}`)),
  ...pathsOf(change, 'config'),
];

/** The changed tests, apart from those that only import moved code from its new place. */
export function changedTests(change: Change): ChangedPath[] {
  const codeMoves = change.moves.filter(({ to }) => pathsOf(change, 'code').includes(to));
  const following = change.lines.filter((file) => followsMove(file, codeMoves)).map(({ path }) => path);
  return change.files.filter(({ path, role, isNew }) => role === 'test' && (isNew || !following.includes(path)));
}

/** The tests that ask something which the base's did not. Of a binary or very large one, that has to be assumed. */
export function newTests(change: Change): string[] {
  const tests = changedTests(change).flatMap(({ path, isGone }) => (isGone ? [] : path));
  const lines = withoutMoved(change.lines.filter(({ path }) => pathsOf(change, 'test').includes(path)));
  const isUnread = (path: string): boolean =>
    !lines.some((file) => file.path === path) && !change.moves.some(({ from }) => from === path);
  return tests.filter((path) => isUnread(path) || lines.some((file) => file.path === path && testsSomethingNew(file)));
}

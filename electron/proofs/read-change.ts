import type { CommitRange } from '@shared/model/phase';
import type { ChangedFile } from '@shared/views';
import type { Change, ChangedPath } from '../core/change';
import { restorerFor } from '../formats/check-settings';
import { filesRun } from '../formats/commands';
import { BUILD_FILE, roleOf, type Role } from '../formats/file-roles';
import { INLINE_TEST, mayHoldTests, type ChangedLines } from '../formats/test-lines';
import { fileInCommit, patchOf } from '../git/diff';
import { filesMatching } from '../git/tree';
import type { TaskContext } from '../state/services';
import { commandsBehind } from './commands-behind';

/** No more files than this have their lines read. The proofs that run the tests cover all. */
const MAX_READ = 300;

function pathsIn(files: ChangedFile[], role: (path: string) => Role): ChangedPath[] {
  return files.flatMap(({ path, oldPath, status }) => [
    ...(oldPath ? [{ path: oldPath, role: role(oldPath), isNew: false, isGone: role(oldPath) !== role(path) }] : []),
    { path, role: role(path), isNew: status === 'added' || status === 'renamed', isGone: status === 'deleted' },
  ]);
}

async function linesOf(repo: string, { from, to }: CommitRange, file: ChangedFile): Promise<ChangedLines[]> {
  const patch = file.lines && (await patchOf(repo, from, to, [file.path, ...(file.oldPath ? [file.oldPath] : [])]));
  if (!patch) return [];
  const start = patch.indexOf('\n@@');
  const lines = start < 0 ? [] : patch.slice(start).split('\n');
  const marked = (mark: string): string[] => lines.flatMap((line) => (line.startsWith(mark) ? line.slice(1) : []));
  return [{ path: file.path, added: marked('+'), removed: marked('-') }];
}

async function restoredManifests(
  repo: string,
  { from, to }: CommitRange,
  paths: ChangedPath[],
  commands: string[],
): Promise<Change['manifests']> {
  const manifests: Change['manifests'] = [];
  for (const { path, role } of paths) {
    const restore = role === 'manifest' && restorerFor(path);
    if (!restore) continue;
    const [before, after] = await Promise.all([fileInCommit(repo, from, path), fileInCommit(repo, to, path)]);
    // A whole package may be added or removed.
    const restored =
      after !== null && (before !== null || !path.endsWith('/package.json')) && restore(before ?? '', after, commands);
    if (restored && restored.changes.length > 0) manifests.push({ path, ...restored });
  }
  return manifests;
}

/** Sorts the changed files into tests, code and the rest. What the checks run is taken from the base. */
export async function readChange(
  { project, settings }: TaskContext,
  range: CommitRange,
  files: ChangedFile[],
): Promise<Change> {
  const repo = project.path;
  const { checks, tests } = settings;
  const commands = checks.length > 0 ? (await commandsBehind(repo, range.from, checks)).commands : [];
  const added = files.flatMap(({ path, status }) => (status === 'added' ? path : []));
  const isAwaited = (path: string): boolean => added.includes(path) && commands.some((text) => text.includes(path));
  const awaited = filesRun(commands).filter(isAwaited);
  const executed = filesRun(commands).filter((path) => !awaited.includes(path));
  const role = (path: string): Role => roleOf(path, tests, executed);
  const all = pathsIn(files, role);
  const paths = checks.length > 0 ? all : all.filter((each) => each.role !== 'config');

  const sources = paths.flatMap((each) => (each.role === 'code' && mayHoldTests(each.path) ? each.path : []));
  const inlineTests = await filesMatching(repo, INLINE_TEST, [range.from, range.to], sources.slice(0, MAX_READ));
  const isRead = ({ path }: ChangedFile): boolean =>
    role(path) === 'test' || inlineTests.includes(path) || BUILD_FILE.test(path);
  const lines: ChangedLines[] = [];
  for (const file of files.filter(isRead).slice(0, MAX_READ)) lines.push(...(await linesOf(repo, range, file)));
  return {
    base: range.from,
    commit: range.to,
    files: paths,
    moves: files.flatMap(({ path, oldPath }) => (oldPath ? { from: oldPath, to: path } : [])),
    manifests: checks.length > 0 ? await restoredManifests(repo, range, paths, commands) : [],
    lines,
    inlineTests,
    awaited,
  };
}

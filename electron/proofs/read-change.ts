import type { CommitRange } from '@shared/model/phase';
import type { ChangedFile } from '@shared/views';
import { inWords, type Change, type ChangedPath } from '../core/change';
import { restorerFor } from '../formats/check-settings';
import { BUILD_FILE, roleOf, type Role } from '../formats/file-roles';
import { nameOf } from '../formats/paths';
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

/** Where a package may stand whose scripts a change to these files would affect. */
function foldersAbove(files: ChangedFile[]): string[] {
  const folders = files.flatMap(({ path }) =>
    [1, 2, 3].map((depth) => path.split('/').slice(0, -1).slice(0, depth).join('/')),
  );
  return [...new Set(folders)].filter(Boolean).slice(0, MAX_READ);
}

/** What set-up executes, and the package scripts that Verify commands ask for, as far as these have been edited. */
async function editsToOthers(
  repo: string,
  range: CommitRange,
  edited: string[],
  setup: string,
  verify: string[],
): Promise<string[]> {
  const bySetup = setup ? (await commandsBehind(repo, range.from, [setup], { installs: true })).executed : [];
  const mayDiffer = verify.length > 0 && edited.includes('package.json');
  const manifest: ChangedPath = { path: 'package.json', role: 'manifest', isNew: false, isGone: false };
  const byVerify = mayDiffer ? await restoredManifests(repo, range, [manifest], verify) : [];
  return [...edited.filter((path) => bySetup.includes(path)), ...inWords(byVerify)];
}

/** Sorts the changed files into tests, code and the rest. What the checks run is taken from the base. */
export async function readChange(
  { project, settings }: TaskContext,
  range: CommitRange,
  files: ChangedFile[],
  verify: string[],
): Promise<Change> {
  const repo = project.path;
  const { checks, tests, setup } = settings;
  const { commands, executed } =
    checks.length > 0
      ? await commandsBehind(repo, range.from, checks, { folders: foldersAbove(files) })
      : { commands: [], executed: [] as string[] };
  const having = (wanted: ChangedFile['status']): string[] =>
    files.flatMap(({ path, status }) => (status === wanted ? path : []));
  const awaited = having('added').filter(
    (path) => executed.includes(path) && commands.some((text) => text.includes(nameOf(path))),
  );
  const judges = executed.filter((path) => !awaited.includes(path));
  const role = (path: string): Role => roleOf(path, tests, judges);
  const all = pathsIn(files, role);
  const paths = checks.length > 0 ? all : all.filter((each) => each.role !== 'config');
  const programs = having('modified').filter((path) => judges.includes(path) && role(path) === 'code');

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
    alsoRun: [...programs, ...(await editsToOthers(repo, range, having('modified'), setup, verify))],
  };
}

// Brings what was done in a private git folder over to the real one: the branch, the index, and the objects for those.
// Nothing in the private folder is trusted, so git checks each object and each path on the way.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { put, readBytes, readIfPresent, removeTree } from '../support/files';
import { findUnder } from '../support/walk';
import { APP_IDENTITY } from './identity';
import { formatSettings, lentFile, type Loan } from './private-git';
import { branchRef, isAncestor, resolveRef } from './refs';
import { fieldsOf, git, linesOf, succeeds, type GitOptions } from './run';
import { LINK_MODE } from './staging';

/** Commits that the worktree has not come to hold, and that only the private folder had a name for. */
export interface LeftAside {
  commit: string;
  isStash: boolean;
}

const MAX_ASIDE = 20;
const MERGE_STATE = ['MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE'];
const ID = /^[\da-f]{40,64}$/;

const inCopy = ({ copy }: Loan, args: string[], options: GitOptions = {}): Promise<string> =>
  git(copy, args, { ...options, env: { ...APP_IDENTITY, GIT_DIR: copy } });

/** Leaves the private folder nothing but data. */
async function strip({ copy, shared, head }: Loan): Promise<void> {
  for (const odd of await findUnder(copy, (entry) => !entry.isFile() && !entry.isDirectory())) await rm(odd);
  for (const name of ['.git', 'config', 'commondir', 'objects/info']) await removeTree(join(copy, name));
  await put(join(copy, 'config'), `${formatSettings(head)}[core]\n\tbare = true\n`);
  await put(join(copy, 'objects', 'info', 'alternates'), `${join(shared, 'objects')}\n`);
}

const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);

/** The paths whose entries in the index have changed, and their entries now. */
async function indexChanges(loan: Loan): Promise<{ paths: string[]; entries: string[] }> {
  if (!existsSync(join(loan.copy, 'index'))) return { paths: [], entries: [] };
  const args = ['ls-files', '--stage', '-z'];
  const lent = git(loan.path, args, { env: { GIT_INDEX_FILE: lentFile(loan, 'index') } });
  const [before, after] = await Promise.all([lent, inCopy(loan, args)]);
  if (before === after) return { paths: [], entries: [] };
  const [had, has] = [new Set(fieldsOf(before)), new Set(fieldsOf(after))];
  const paths = new Set([...had, ...has].filter((entry) => had.has(entry) !== has.has(entry)).map(pathOf));
  return { paths: [...paths], entries: [...has].filter((entry) => paths.has(pathOf(entry))) };
}

/** The commit of each branch that is new or has moved. */
async function movedBranches(loan: Loan): Promise<Map<string, string>> {
  const lent = new Set(linesOf(readIfPresent(lentFile(loan, 'packed-refs')) ?? ''));
  const lines = linesOf(await inCopy(loan, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads']));
  return new Map(lines.filter((line) => !lent.has(line)).map((line) => line.split(' ').reverse() as [string, string]));
}

/** Copies these commits, and the files of these entries, by way of one commit that holds them all. */
async function fetchObjects(loan: Loan, commits: string[], entries: string[]): Promise<void> {
  const blobs = new Set(entries.filter((entry) => !entry.startsWith(LINK_MODE)).map((entry) => entry.split(' ')[1]));
  const tree = await inCopy(loan, ['mktree'], { input: [...blobs].map((id) => `100644 blob ${id}\t${id}\n`).join('') });
  const parents = [...new Set(commits)].flatMap((commit) => ['-p', commit]);
  const carrier = await inCopy(loan, ['commit-tree', '--no-gpg-sign', '-m', 'From a sandbox', ...parents, tree]);
  await git(loan.path, ['fetch-pack', '--quiet', '--no-progress', loan.copy, carrier], {
    config: ['protocol.version=2', 'protocol.file.allow=always', 'fetch.fsckObjects=true'],
  });
}

async function copyLargeFiles({ copy, shared }: Loan): Promise<void> {
  const files = await findUnder(join(copy, 'lfs', 'objects'), (entry) => entry.isFile());
  for (const file of files.map(String)) {
    const id = basename(file);
    const place = join(shared, 'lfs', 'objects', id.slice(0, 2), id.slice(2, 4), id);
    if (!ID.test(id) || existsSync(place)) continue;
    const hash = createHash('sha256');
    await pipeline(createReadStream(file), hash);
    if (hash.digest('hex') === id) await cp(file, place);
  }
}

async function takeIndex({ path, gitDir, copy, head }: Loan, paths: string[], entries: string[]): Promise<void> {
  const removals = paths.map((each) => `0 ${'0'.repeat(head.length)}\t${each}`);
  const input = [...removals, ...entries].map((line) => `${line}\0`).join('');
  if (input) await git(path, ['update-index', '-z', '--index-info'], { input });
  for (const name of MERGE_STATE) {
    const content = await readBytes(join(copy, name));
    await (content ? put(join(gitDir, name), content) : rm(join(gitDir, name), { force: true }));
  }
}

/** Moves the branch, and leaves it if the private folder has. A commit of another history cannot be the branch's. */
async function takeHead({ path, head: before, branch }: Loan, tip: string | undefined, head: string): Promise<void> {
  const move = (...args: string[]): Promise<string> => git(path, ['update-ref', '-m', 'sandbox', ...args]);
  if (branch && tip && (await succeeds(path, ['merge-base', before, tip]))) await move(branchRef(branch), tip, before);
  if ((await resolveRef(path, 'HEAD')) !== head && head !== tip) await move('--no-deref', 'HEAD', head);
}

/** It can be run again after a crash. If a person has committed in the worktree meanwhile, their commit stands. */
export async function takeBack(loan: Loan): Promise<LeftAside[]> {
  const { path, copy, branch } = loan;
  await strip(loan);
  const [found, moved, { paths, entries }] = await Promise.all([
    inCopy(loan, ['rev-parse', '--verify', '--quiet', 'HEAD^{commit}'], { expect: [1] }),
    movedBranches(loan),
    indexChanges(loan),
  ]);
  const head = found || loan.head;
  const idsIn = (file: string, column: number): string[] =>
    linesOf(readIfPresent(join(copy, file)) ?? '').flatMap((line) => line.split(' ')[column]?.match(ID) ?? []);
  const stashes = idsIn('logs/refs/stash', 1).slice(-MAX_ASIDE);
  const tip = moved.get(branchRef(branch ?? ''));
  const tips = [...new Set([head, tip ?? head, ...moved.values()])].slice(0, MAX_ASIDE);
  const wanted = [...tips, ...stashes, ...idsIn('MERGE_HEAD', 0)];
  if (paths.length > 0 || wanted.some((commit) => commit !== loan.head)) await fetchObjects(loan, wanted, entries);
  await copyLargeFiles(loan);

  if ((await resolveRef(path, 'HEAD')) === loan.head) {
    await takeIndex(loan, paths, entries);
    if (tip || head !== loan.head) await takeHead(loan, tip, head);
  }
  const aside = stashes.map((commit) => ({ commit, isStash: true }));
  for (const commit of tips.filter((each) => each !== loan.head))
    if (!(await isAncestor(path, commit, 'HEAD'))) aside.push({ commit, isStash: false });
  return aside;
}

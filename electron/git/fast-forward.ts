import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf, Refusal } from '@shared/refusal';
import { isTreeAlive, TREE_VARIABLE } from '../runners/tree';
import { readRecord, writeRecord } from '../support/files';
import { newSecret } from '../support/ids';
import { changedPaths } from './diff';
import { filesIn } from './loose-files';
import { branchRef, commitAndTree, isAncestor, resolveRef } from './refs';
import { fieldsOf, git, outputOf, runGit, type GitOptions } from './run';
import { withEmptyIndex } from './scratch-index';
import { checkoutOf, sharedGitDirOf } from './worktree';

const ORPHAN_PATIENCE_MS = 20_000;

/** Written before a checkout of the user's is moved, and removed once it stands on one commit or the other. */
const moveSchema = z.object({ checkout: z.string(), from: z.string(), to: z.string(), marker: z.string().optional() });

const moveFile = async (repo: string): Promise<string> => join(await sharedGitDirOf(repo), 'ralphboard.moving');

type Move = z.infer<typeof moveSchema>;

/** Puts back the files that git had written or removed when it failed, which was before it wrote the index. */
async function undoFiles({ checkout, from, to }: Move, paths: string[]): Promise<void> {
  const onDisk = await withEmptyIndex(async (env) => {
    await git(checkout, ['read-tree', to], { env });
    const args = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
    await git(checkout, args, { env, input: paths.join('\0') });
    return git(checkout, ['write-tree'], { env });
  });
  const unwritten = new Set(await changedPaths(checkout, to, onDisk));
  const old = new Set(await filesIn(checkout, from));
  const isThere = (path: string): boolean => existsSync(join(checkout, path));
  const touched = paths.filter((path) => !unwritten.has(path) || !isThere(path));
  for (const path of touched.filter((each) => !old.has(each))) await rm(join(checkout, path), { force: true });
  const input = touched.filter((path) => old.has(path)).join('\0');
  if (input)
    await runGit(checkout, ['checkout-index', '--force', '--index', '-z', '--stdin'], { input, expect: 'any' });
}

async function undoMove(move: Move): Promise<void> {
  const { checkout, from, to } = move;
  const paths = await changedPaths(checkout, from, to);
  const behind = new Set(fieldsOf(await git(checkout, ['diff-index', '--cached', '--name-only', '-z', to])));
  if (paths.some((path) => behind.has(path))) return undoFiles(move, paths);
  // It refuses if the user has changed one of those files since.
  await runGit(checkout, ['read-tree', '-m', '-u', to, from], { expect: 'any' });
}

/** Git updates a checkout's files first, and does not put them back if it then fails. */
async function undoHalfMove(repo: string): Promise<void> {
  const file = await moveFile(repo);
  const move = readRecord(file, moveSchema);
  if (!move) return;
  if (existsSync(move.checkout) && (await resolveRef(move.checkout, 'HEAD')) === move.from) {
    // With a lock, git either never began, or has outlived a crash of the app and is still at work.
    const lock = await git(move.checkout, ['rev-parse', '--path-format=absolute', '--git-path', 'index.lock']);
    if (!existsSync(lock)) await undoMove(move);
  }
  await rm(file);
}

/** The git of a move outlives a crash of the app, and may yet finish. So it is waited for, and never undone under its hands. */
export async function recoverMove(repo: string, onWait: () => void): Promise<void> {
  const file = await moveFile(repo);
  const { checkout = '', from, marker } = readRecord(file, moveSchema) ?? {};
  const isUnderWay = async (): Promise<boolean> =>
    !!marker && (await isTreeAlive({ id: marker })) && (await resolveRef(checkout, 'HEAD')) === from;
  if (await isUnderWay()) onWait();
  for (const deadline = Date.now() + ORPHAN_PATIENCE_MS; await isUnderWay(); await delay(100))
    if (Date.now() > deadline) return rm(file);
  await undoHalfMove(repo);
}

async function moveCheckout(repo: string, checkout: string, to: string, options: GitOptions): Promise<string> {
  const marker = newSecret();
  await writeRecord(await moveFile(repo), { checkout, from: (await commitAndTree(checkout)).commit, to, marker });
  const args = ['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', to];
  // If the app has died, printing its progress would kill git.
  const result = await runGit(checkout, args, {
    ...options,
    env: { GIT_PROGRESS_DELAY: '86400', [TREE_VARIABLE]: marker },
  });
  const [undone] = await Promise.allSettled([undoHalfMove(repo)]);
  const remark = undone.status === 'rejected' ? `\nLook at \`git status\` there: ${messageOf(undone.reason)}` : '';
  return outputOf(result) + remark;
}

/**
 * Moves the base forward to `ref`, and with it the checkout that has it, if any. Git refuses anything else.
 * It cannot be cancelled, since that could leave the user's checkout half updated.
 * `source` is the worktree that the work comes from: if a sandbox worked there, none of its code is run now.
 */
export async function fastForward(repo: string, base: string, ref: string, source?: string): Promise<void> {
  const options: GitOptions = { expect: 'any', withHooks: true, about: source };
  const checkout = await checkoutOf(repo, base);
  const fetch = ['fetch', '--no-tags', '--no-write-fetch-head', '.', `${ref}:${branchRef(base)}`];
  const output = checkout
    ? await moveCheckout(repo, checkout, (await commitAndTree(repo, ref)).commit, options)
    : outputOf(await runGit(repo, fetch, options));
  if (!(await isAncestor(repo, ref, branchRef(base)))) throw new Refusal(`${base} could not be updated. ${output}`);
}

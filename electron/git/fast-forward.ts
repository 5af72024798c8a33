import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { Refusal } from '@shared/refusal';
import { readRecord, writeRecord } from '../support/files';
import { changedPaths } from './diff';
import { branchRef, commitAndTree, isAncestor, resolveRef } from './refs';
import { fieldsOf, git, outputOf, runGit } from './run';
import { checkoutOf, sharedGitDirOf } from './worktree';

/** Written before a checkout of the user's is moved, and removed once it stands on one commit or the other. */
const moveSchema = z.object({ checkout: z.string(), from: z.string(), to: z.string() });

const moveFile = async (repo: string): Promise<string> => join(await sharedGitDirOf(repo), 'ralphboard.moving');

/** Git updates a checkout's files first, and does not put them back if the branch then cannot be moved. */
export async function undoHalfMove(repo: string): Promise<void> {
  const file = await moveFile(repo);
  const move = readRecord(file, moveSchema);
  if (!move) return;
  const { checkout, from, to } = move;
  if ((await resolveRef(checkout, 'HEAD')) === from) {
    const behind = new Set(fieldsOf(await git(checkout, ['diff-index', '--cached', '--name-only', '-z', to])));
    const hasMoved = (await changedPaths(repo, from, to)).every((path) => !behind.has(path));
    // It refuses if the user has changed one of those files since.
    if (hasMoved) await runGit(checkout, ['read-tree', '-m', '-u', to, from], { expect: 'any' });
  }
  await rm(file);
}

async function moveCheckout(repo: string, checkout: string, to: string): Promise<string> {
  await writeRecord(await moveFile(repo), { checkout, from: (await commitAndTree(checkout)).commit, to });
  try {
    const args = ['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', to];
    return outputOf(await runGit(checkout, args, { expect: 'any' }));
  } finally {
    await undoHalfMove(repo);
  }
}

/**
 * Moves the base forward to `ref`, and with it the checkout that has it, if any. Git refuses anything else.
 * It cannot be cancelled, since that could leave the user's checkout half updated.
 */
export async function fastForward(repo: string, base: string, ref: string): Promise<void> {
  const checkout = await checkoutOf(repo, base);
  const fetch = ['fetch', '--no-tags', '--no-write-fetch-head', '.', `${ref}:${branchRef(base)}`];
  const output = checkout
    ? await moveCheckout(repo, checkout, (await commitAndTree(repo, ref)).commit)
    : outputOf(await runGit(repo, fetch, { expect: 'any' }));
  if (!(await isAncestor(repo, ref, branchRef(base)))) throw new Refusal(`${base} could not be updated. ${output}`);
}

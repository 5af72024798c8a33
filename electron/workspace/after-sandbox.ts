import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, Refusal } from '@shared/refusal';
import { clip, oneLine } from '@shared/text';
import { clearLocks } from '../git/branch';
import { hide } from '../git/hidden';
import { privateGitSchema, type PrivateGit } from '../git/private-git';
import { branchRef, ownRef, resolveRef, setRef } from '../git/refs';
import { GitError } from '../git/run';
import { sanitiseWorktree } from '../git/sanitise';
import { commitState } from '../git/saved-state';
import { takeBack, type LeftAside } from '../git/take-back';
import type { Worktree } from '../git/worktree';
import { userEnvironment } from '../runners/environment';
import { SandboxFolder } from '../runners/sandbox/folder';
import { tell } from '../state/notices';
import type { TaskContext } from '../state/services';
import { readRecord, removeTree } from '../support/files';
import { removeStubbornTree } from '../support/walk';
import { cutAppsLinks } from './links';
import { savedName } from './rescue';
import { asidePath } from './worktrees';

const ABOUT: Record<LeftAside['kind'], (commit: string) => string> = {
  stash: (commit) => `A run left a stash, which does not outlast its sandbox. It is saved, as ${commit}.`,
  branch: (commit) =>
    `A run left commits on another branch, which does not outlast its sandbox. They are saved, up to ${commit}.`,
  overtaken: (commit) =>
    `Somebody committed in the worktree while a run did the same in its sandbox. The run's changes are kept as files, and its own commits are saved up to ${commit}, off the branch.`,
};

async function keep(context: TaskContext, { path }: Worktree, { commit, kind }: LeftAside): Promise<void> {
  const saved = savedName('left-aside', commit.slice(0, 12));
  // A stash has its untracked files in a commit of their own.
  const ignored = (kind === 'stash' && (await resolveRef(path, `${commit}^3`))) || undefined;
  const state = await commitState(path, `${commit}^{tree}`, { ignored }, commit);
  await setRef(path, ownRef(context.task.id, saved), state);
  const message = ABOUT[kind](commit.slice(0, 10));
  await tell(context, { kind: 'saved', message, ...(kind !== 'overtaken' && { saved }) });
}

/** What git will not take over stays on disk, in the private folder. */
async function setAside(context: TaskContext, { path }: Worktree, { copy }: PrivateGit, error: unknown): Promise<void> {
  const isRefused = error instanceof Refusal || (error instanceof GitError && !error.code);
  if (!isRefused) throw error;
  const aside = asidePath(path);
  await rename(copy, aside);
  const message = `Not all that a run did with git could be taken over. Its files are in the worktree, and its git folder is kept in ${aside}. ${clip(oneLine(messageOf(error)), 300)}`;
  await tell(context, { kind: 'commits-dropped', message });
}

function takeOver(context: TaskContext, worktree: Worktree, record: PrivateGit): Promise<void> {
  // A submodule's branches are saved with it.
  const keepInside = ({ commit }: LeftAside): Promise<string> =>
    setRef(record.path, branchRef(`left-${commit}`), commit);
  const taking = takeBack(
    record,
    record.path === worktree.path ? (aside) => keep(context, worktree, aside) : keepInside,
  );
  return taking.catch((error: unknown) => setAside(context, worktree, record, error));
}

/** Takes over what a sandbox did with git, and makes the worktree safe for the app. Nothing in it may be alive. */
export async function afterSandbox(context: TaskContext, worktree: Worktree): Promise<void> {
  const folder = new SandboxFolder(worktree.path);
  const records = readRecord(folder.gitRecord, z.array(privateGitSchema));
  if (!records) return;
  const furtherWorktrees = await sanitiseWorktree(worktree, records[0]?.copy);
  await cutAppsLinks(context, worktree);
  // What a check does with git is nobody's work.
  if (worktree.path !== context.home.cleanCheckout(context.project.id).path) {
    await clearLocks(worktree);
    for (const record of records.filter(({ path, copy }) => existsSync(copy) && existsSync(join(path, '.git'))))
      await takeOver(context, worktree, record);
    await hide(worktree, furtherWorktrees, await userEnvironment());
  }
  await removeTree(folder.gitRecord);
  await removeStubbornTree(folder.inRun());
}

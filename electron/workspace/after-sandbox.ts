import { z } from 'zod';
import { clearLocks } from '../git/branch';
import { disarmWorktree } from '../git/disarm';
import { hide } from '../git/hidden';
import { loanSchema, type Loan } from '../git/private-git';
import { branchRef, ownRef, resolveRef, setRef } from '../git/refs';
import { GitError } from '../git/run';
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

async function keep(context: TaskContext, { path }: Worktree, { commit, isStash }: LeftAside): Promise<void> {
  const saved = savedName('left-aside', commit.slice(0, 12));
  // A stash has its untracked files in a commit of their own.
  const ignored = (isStash && (await resolveRef(path, `${commit}^3`))) || undefined;
  const state = await commitState(path, `${commit}^{tree}`, { ignored }, commit);
  await setRef(path, ownRef(context.task.id, saved), state);
  const message = 'A run left work in a stash or on another branch, which do not outlast its sandbox. It is saved.';
  await tell(context, { kind: 'saved', message, saved });
}

async function takeOver(context: TaskContext, worktree: Worktree, loan: Loan): Promise<void> {
  try {
    for (const aside of await takeBack(loan)) {
      // A submodule's branches are saved with it.
      if (loan.path !== worktree.path) await setRef(loan.path, branchRef(`left-${aside.commit}`), aside.commit);
      else await keep(context, worktree, aside);
    }
  } catch (error) {
    if (!(error instanceof GitError) || error.code) throw error;
    context.log.write("A sandbox's commits were not taken over", error);
    const message = "A run damaged its sandbox's git folder, so its commits are not on the branch. Its files are kept.";
    await tell(context, { kind: 'commits-dropped', message });
  }
}

/** Takes over what a sandbox did with git, and makes the worktree safe for the app. Nothing in it may be alive. */
export async function afterSandbox(context: TaskContext, worktree: Worktree): Promise<void> {
  const folder = new SandboxFolder(worktree.path);
  const loans = readRecord(folder.loans, z.array(loanSchema));
  if (!loans) return;
  const furtherWorktrees = await disarmWorktree(worktree);
  await cutAppsLinks(context, worktree);
  // What a check does with git is nobody's work.
  if (worktree.path !== context.home.cleanCheckout(context.project.id).path) {
    await clearLocks(worktree);
    for (const loan of loans) await takeOver(context, worktree, loan);
    await hide(worktree, furtherWorktrees, await userEnvironment());
  }
  await removeTree(folder.loans);
  await removeStubbornTree(folder.inRun());
}

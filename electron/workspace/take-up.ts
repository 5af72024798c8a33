import { ifRefused } from '@shared/refusal';
import { someOf } from '@shared/text';
import { sourceInRepository } from '../core/task';
import { attachHead, branchIn, buildsOnBranch, mendBranch, unfinishedCommand } from '../git/branch';
import { fileInCommit } from '../git/diff';
import { hiddenIn, unstageHidden } from '../git/hidden';
import { branchRef, mergeBase, ownRef, resolveRef } from '../git/refs';
import { committedHidden, scrubHidden } from '../git/scrub';
import type { Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { Halt } from '../support/errors';
import { afterSandbox } from './after-sandbox';
import { othersWork } from './base';
import { controlPaths, hideControlFiles } from './control-files';
import { findFilesToCopy } from './copied-files';
import { tell } from '../state/notices';
import { hasRested } from './last-use';
import { cutAppsLinks } from './links';
import { latestRef, rescue, savedName, undoHalfDone } from './rescue';
import { hideWhatSetupMade } from './setup-output';
import { finishTakingBack } from './traces';

/** Finishes or undoes whatever a crash has cut short in a worktree. */
export async function mend(context: TaskContext, worktree: Worktree): Promise<void> {
  await context.previews.makeWay(context);
  await afterSandbox(context, worktree);
  await mendBranch(worktree, `${latestRef(context, worktree)}^`);
  await undoHalfDone(context, worktree);
  const made = await hideWhatSetupMade(worktree);
  const message = `Set-up was cut short. These are taken to be its files, and stay out of the commits: ${someOf(made)}.`;
  if (made.length > 0) await tell(context, { kind: 'left-out', message });
}

/** The same, and leaves the worktree with nothing in it but work, so that it can be saved or worked in. */
export async function tidy(context: TaskContext, worktree: Worktree): Promise<void> {
  await mend(context, worktree);
  await hideControlFiles(context, worktree);
  await finishTakingBack(context, worktree);
}

/** A person may have gone on with the work on another branch, which is followed. Anything else is theirs to end. */
export async function followPerson(context: TaskContext, worktree: Worktree): Promise<void> {
  const { branch, path } = worktree;
  const found = branchIn(worktree);
  if (!branch || found === branch) return;
  const unfinished = found === null && unfinishedCommand(worktree);
  const where = found ?? 'a commit of no branch';
  if (unfinished || !(await buildsOnBranch(worktree, branch))) {
    const state = unfinished
      ? `in the middle of a ${unfinished}. End that`
      : `on ${where}, which lacks the task's work. Run \`git switch ${branch}\``;
    throw new Halt({ reason: 'off-branch', message: `The worktree is ${state} in ${path}, then try again.` });
  }
  await attachHead(worktree, branch, { advance: true });
  const message = `The worktree was on ${where}, which builds on the task's branch. Its work now counts as the task's.`;
  await tell(context, { kind: 'followed-branch', message });
}

/** The base may have renamed or deleted a file since the branch left it. */
async function isOrWasInBase({ task, project, settings }: TaskContext, file: string): Promise<boolean> {
  const base = branchRef(settings.base);
  if ((await fileInCommit(project.path, base, file)) !== null) return true;
  const tip = task.workspace && (await resolveRef(project.path, branchRef(task.workspace.branch)));
  const fork =
    tip && (await resolveRef(project.path, base)) && (await mergeBase(project.path, base, tip).catch(ifRefused(null)));
  return !!fork && (await fileInCommit(project.path, fork, file)) !== null;
}

/** The control files and secrets. An imported file that the repository tracks is committed on purpose. */
export async function pathsNeverCommitted(context: TaskContext, hidden: string[]): Promise<string[]> {
  const { task, project, settings } = context;
  const source = sourceInRepository(task);
  const isTracked = source && (await isOrWasInBase(context, source));
  const { paths: copied } = await findFilesToCopy(project.path, settings.copyFiles);
  return [...new Set([...controlPaths(task), ...copied, ...hidden])].filter((path) => !isTracked || path !== source);
}

/** A person's git does not know which files are hidden, so `git add -A` takes them in. */
async function scrubBranch(context: TaskContext, worktree: Worktree): Promise<void> {
  const { base } = context.settings;
  await unstageHidden(worktree);
  const paths = await pathsNeverCommitted(context, hiddenIn(worktree).paths);
  const range = { since: branchRef(base), others: othersWork(context), paths };
  if (await committedHidden(worktree, range))
    await scrubHidden(worktree, range, ownRef(context.task.id, savedName('unscrubbed')));
}

export interface TakeUpOptions {
  /** The caller saves the worktree itself, and takes nothing from it. */
  isToBeReset?: boolean;
}

/** Whatever works in a worktree begins here. What a person has left there is saved, since it may now be changed. */
export async function takeUp(
  context: TaskContext,
  worktree: Worktree,
  { isToBeReset }: TakeUpOptions = {},
): Promise<void> {
  const mayHoldHandWork = !isToBeReset && hasRested(context, worktree);
  const { runner } = worktree.supervision;
  await runner.adopt(worktree.path);
  await tidy(context, worktree);
  // A rewind or a merge may have brought some.
  if (runner.isSandbox) await cutAppsLinks(context, worktree);
  await followPerson(context, worktree);
  if (!mayHoldHandWork) return;
  await scrubBranch(context, worktree);
  await rescue(context, worktree, savedName('before-work'));
}

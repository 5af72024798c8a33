import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '@shared/task';
import { slug } from '@shared/text';
import { clearIndexLock } from '../git/commit';
import { branchRef, ownRef, resolveRef } from '../git/refs';
import { git } from '../git/run';
import { applySnapshot, snapshot } from '../git/snapshot';
import { initSubmodules, restoreSubmodules, saveSubmodules } from '../git/submodules';
import {
  addWorktree,
  deleteBranch,
  openWorktree,
  removeWorktree,
  repairWorktrees,
  type Worktree,
} from '../git/worktree';
import { removeTree } from '../support/files';
import { fingerprint } from '../support/ids';
import { Queues } from '../support/queues';
import { Halt } from '../support/errors';
import type { TaskContext } from '../state/services';
import { hideControlFiles } from './control-files';

const turns = new Queues();

/** Making a task's worktree and removing it take turns. Each begins by reading the task afresh, into `context.task`. */
export function changingWorkspace<T>(context: TaskContext, work: () => Promise<T>): Promise<T> {
  return turns.run(context.task.id, async () => {
    context.task = await context.tasks.get(context.task.id);
    return work();
  });
}

const branchName = ({ id, title }: Task): string =>
  `ralphboard/${[slug(title), id.slice(0, 6)].filter(Boolean).join('-')}`;
const laneName = (itemId: string): string => fingerprint(itemId).slice(0, 6);

export function requireRepository({ project }: Pick<TaskContext, 'project'>): string {
  if (existsSync(join(project.path, '.git'))) return project.path;
  throw new Halt(
    'repository-missing',
    `The repository is no longer at ${project.path}. Move it back or give its new place, then resume.`,
  );
}

/** The task's worktree, or an item's own, if it is there. */
export function existingWorktree({ home, project, task }: TaskContext, itemId: string | null = null): Worktree | null {
  const suffix = itemId === null ? '' : `--${laneName(itemId)}`;
  const branch = task.workspace?.branch ?? branchName(task);
  return openWorktree(project.path, join(home.worktrees, task.id + suffix), branch + suffix);
}

/** Makes way for a new worktree. A folder that git no longer knows may hold work, so it is moved, never removed. */
async function reclaim(repo: string, path: string, branch: string): Promise<Worktree | null> {
  if (!existsSync(path)) return null;
  await repairWorktrees(repo, [path]);
  const repaired = openWorktree(repo, path, branch);
  if (!repaired) await rename(path, `${path}.set-aside-${Date.now()}`);
  return repaired;
}

/** The latest saved state of a worktree that has gone: from when it was released, or else its last checkpoint. */
async function lastSaved({ project, task, runs }: TaskContext): Promise<string | null> {
  const released = await resolveRef(project.path, ownRef(task.id, 'released'));
  return (
    released ??
    (await runs.ofTasks([task.id])).findLast(({ checkpoint, itemId }) => checkpoint && !itemId)?.checkpoint ??
    null
  );
}

async function recreate(context: TaskContext, path: string, branch: string): Promise<Worktree | null> {
  const { project, task } = context;
  const saved = await lastSaved(context);
  const savedOn = saved && (await resolveRef(project.path, `${saved}^`));
  const tip = await resolveRef(project.path, branchRef(branch));
  if (!tip && !savedOn) return null;
  const worktree = await addWorktree(project.path, path, branch, tip ? null : savedOn);
  await hideControlFiles(context, worktree);
  if (saved && savedOn === (tip ?? savedOn)) {
    await applySnapshot(worktree, saved);
    await initSubmodules(worktree).catch(() => undefined);
    await restoreSubmodules(worktree, ownRef(task.id, 'submodules'));
  }
  await git(project.path, ['update-ref', '-d', ownRef(task.id, 'released')]);
  return worktree;
}

async function create(context: TaskContext, path: string, branch: string): Promise<Worktree> {
  const { project, settings } = context;
  try {
    return await addWorktree(project.path, path, branch, branchRef(settings.base));
  } catch (error) {
    // The app may have died between making the branch and recording it.
    if (await resolveRef(project.path, branchRef(branch))) return addWorktree(project.path, path, branch, null);
    if (await resolveRef(project.path, branchRef(settings.base))) throw error;
    throw new Halt(
      'setup',
      `The base branch "${settings.base}" does not exist. Choose another in the settings, then retry.`,
    );
  }
}

/** The task's branch and worktree: as they are, brought back from what was saved, or new. */
export function ensureWorktree(context: TaskContext): Promise<Worktree> {
  return changingWorkspace(context, async () => {
    const repo = requireRepository(context);
    const { id, workspace } = context.task;
    const path = join(context.home.worktrees, id);
    const branch = workspace?.branch ?? branchName(context.task);
    const worktree =
      openWorktree(repo, path, branch) ??
      (await reclaim(repo, path, branch)) ??
      (workspace && (await recreate(context, path, branch))) ??
      (await create(context, path, branch));
    if (workspace?.worktree !== path) {
      const fields = { workspace: { branch, base: workspace?.base ?? context.settings.base, worktree: path } };
      context.task = await context.tasks.dispatch(id, { type: 'observed', fields });
    }
    return worktree;
  });
}

/** A worktree of its own for an item that runs beside others, starting from the task's branch. */
export async function ensureLane(context: TaskContext, itemId: string): Promise<Worktree> {
  const main = await ensureWorktree(context);
  const [path, branch] = [main.path, main.branch].map((name) => `${name}--${laneName(itemId)}`) as [string, string];
  const found = openWorktree(main.repo, path, branch) ?? (await reclaim(main.repo, path, branch));
  if (found) return found;
  return addWorktree(
    main.repo,
    path,
    branch,
    (await resolveRef(main.repo, branchRef(branch))) ? null : branchRef(main.branch ?? ''),
  );
}

/** Saves all that a worktree holds under a ref, and only then removes it. Its processes must be dead. */
export async function releaseWorktree({ home, task }: TaskContext, worktree: Worktree, refName: string): Promise<void> {
  await clearIndexLock(worktree);
  await saveSubmodules(worktree, ownRef(task.id, 'submodules'));
  await snapshot(worktree, ownRef(task.id, refName), { withFile: task.workingPlan?.path });
  await removeWorktree(worktree, home.worktrees);
}

/** Releases an item's own worktree, if it has one. With its branch kept, `ensureLane` brings the work back. */
export async function releaseLane(context: TaskContext, itemId: string, { keepBranch = false } = {}): Promise<void> {
  const lane = existingWorktree(context, itemId);
  if (!lane?.branch) return;
  await releaseWorktree(context, lane, `items/${laneName(itemId)}-${Date.now()}`);
  if (!keepBranch) await deleteBranch(lane.repo, lane.branch);
}

/** Runs `work` in a worktree that is detached at `commit` and holds nothing worth keeping. */
export async function withScratchWorktree<T>(
  context: TaskContext,
  commit: string,
  work: (scratch: Worktree) => Promise<T>,
): Promise<T> {
  const path = join(context.home.worktrees, `${context.task.id}--scratch`);
  await removeTree(path);
  const scratch = await addWorktree(context.project.path, path, null, commit);
  try {
    return await work(scratch);
  } finally {
    await removeWorktree(scratch, context.home.worktrees).catch((error: unknown) =>
      context.log.write('A scratch worktree stays', error),
    );
  }
}

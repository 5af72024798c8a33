import { existsSync } from 'node:fs';
import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Job } from '@shared/model/job';
import { isAgentStep, STEPS } from '@shared/steps';
import { clipStart, someOf } from '@shared/text';
import { isMerging } from '../git/commit';
import { hide } from '../git/hidden';
import { mergeInto, previewMerge } from '../git/merge';
import { branchRef } from '../git/refs';
import { GitError, literal } from '../git/run';
import { workingTree } from '../git/snapshot';
import { untrackedFiles } from '../git/status';
import { initSubmodules } from '../git/submodules';
import { uncancellable, type Worktree } from '../git/worktree';
import { userEnvironment } from '../runners/environment';
import { runCommand } from '../runs/command';
import type { JobContext } from '../state/services';
import { Halt } from '../support/errors';
import { readIfPresent } from '../support/files';
import { requireBaseTip } from './base';
import { hideControlFiles } from './control-files';
import { finishTakingBack } from './traces';
import { ensureItemWorktree, ensureWorktree } from './worktrees';

/** Kept in the worktree's git folder, so that it goes when the worktree does. */
const setupRecordSchema = z.object({
  /** The settings and dependencies that it was set up for. */
  key: z.string(),
  /** The tree that set-up alone produced, which is therefore no real change. */
  tree: z.string().nullable(),
});
type SetupRecord = z.infer<typeof setupRecordSchema>;

const recordFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.setup');

export const setupRecord = (worktree: Worktree): SetupRecord | null =>
  setupRecordSchema.nullable().parse(JSON.parse(readIfPresent(recordFile(worktree)) || 'null'));

const saveRecord = (worktree: Worktree, record: SetupRecord): Promise<void> =>
  writeFile(recordFile(worktree), JSON.stringify(record));

/** Has the worktree set up again before its next job. */
export const forgetSetup = (worktree: Worktree): Promise<void> => saveRecord(worktree, { key: '', tree: null });

const DEPENDENCY_FOLDER = /(?:^|\/)(?:node_modules|\.?venv|vendor|target|__pycache__|\.bundle|\.gradle|\.yarn)\/$/;
const MANY_FILES = 200;

/** A folder is hidden whole only if it holds dependencies. In any other, the agent may put work of its own. */
async function pathsToHide(worktree: Worktree, made: string): Promise<string[]> {
  const isOpen = made.endsWith('/') && !DEPENDENCY_FOLDER.test(made);
  const files = isOpen ? await untrackedFiles(worktree, '--', literal(made)) : null;
  return (files && files.length <= MANY_FILES ? files : [made]).map((path) => path.replace(/\/$/, ''));
}

async function hideWhatWasMade(worktree: Worktree, before: string[]): Promise<void> {
  const made = (await untrackedFiles(worktree, '--directory')).filter((path) => !before.includes(path));
  const paths = await Promise.all(made.map((path) => pathsToHide(worktree, path)));
  await hide(worktree, paths.flat(), await userEnvironment());
}

/** Runs the set-up command. What it leaves untracked is kept out of the commits, even if it fails or is cancelled. */
async function runSetup(context: JobContext, worktree: Worktree): Promise<void> {
  const before = await untrackedFiles(worktree, '--directory');
  try {
    const { passed, output } = await runCommand(
      context,
      { step: 'setup', command: context.settings.setup },
      worktree.path,
    );
    if (!passed) throw new Halt({ reason: 'setup', message: `The set-up command failed.\n${clipStart(output, 600)}` });
  } finally {
    await hideWhatWasMade(uncancellable(worktree), before);
  }
}

/** A task that was planned before it had to wait for others gets their work now. */
async function catchUpWithBase(context: JobContext, worktree: Worktree): Promise<void> {
  const { task, tasks } = context;
  const { base } = context.settings;
  const { conflicts } = await previewMerge(worktree.path, 'HEAD', await requireBaseTip(context));
  if (conflicts.length === 0) return void (await mergeInto(worktree, branchRef(base), `Merge ${base}`));
  if (isMerging(worktree)) return;
  await tasks.dispatch(task.id, { type: 'conflicts-found', conflicts });
  const message = `What it waited for conflicts with its own work, in: ${someOf(conflicts)}. Resolve that with an agent.`;
  throw new Halt({ reason: 'blocked', message });
}

/** Makes a worktree fit to work in, once: copied files, submodules and the set-up command. */
export async function setUp(context: JobContext, worktree: Worktree): Promise<void> {
  const { settings, project, task } = context;
  await hideControlFiles(context, worktree);
  const key = JSON.stringify([settings.setup, settings.copyFiles, task.brief.after]);
  const previous = setupRecord(worktree);
  if (previous?.key === key) return;

  if (task.brief.after.length > 0 && worktree.branch === task.workspace?.branch)
    await catchUpWithBase(context, worktree);
  for (const file of settings.copyFiles.filter((name) => existsSync(join(project.path, name)))) {
    await cp(join(project.path, file), join(worktree.path, file), { recursive: true, force: false, dereference: true });
  }
  await initSubmodules(worktree).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new Halt({ reason: 'setup', message: `The submodules could not be initialised. ${error.message}` });
  });
  if (settings.setup) await runSetup(context, worktree);
  const isFresh = !previous && task.loop.iteration === 0;
  const tree = isFresh && settings.setup ? await workingTree(worktree) : (previous?.tree ?? null);
  await saveRecord(worktree, { key, tree });
}

/** Whether a job's worktree is its own, and goes when it ends. */
export const isThrowaway = ({ isolated, step }: Job): boolean =>
  isolated && isAgentStep(step) && STEPS[step].hasThrowawayWorktree === true;

/** The worktree in which a job runs, with its control files hidden and no trace of a step that only read. */
export async function jobWorktree(context: JobContext): Promise<Worktree> {
  const { isolated, itemId } = context.job;
  const worktree = await (isolated && itemId !== null ? ensureItemWorktree(context, itemId) : ensureWorktree(context));
  await hideControlFiles(context, worktree);
  await finishTakingBack(context, worktree);
  return worktree;
}

/** The same, set up for a job that runs the project's code. */
export async function readyWorktree(context: JobContext): Promise<Worktree> {
  const worktree = await jobWorktree(context);
  if (!isThrowaway(context.job)) await setUp(context, worktree);
  return worktree;
}

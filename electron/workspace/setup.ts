import { existsSync } from 'node:fs';
import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@shared/refusal';
import { requireWorkspace } from '@shared/task';
import { clipStart, someOf } from '@shared/text';
import { isMerging } from '../git/commit';
import { hide, overlooking } from '../git/hidden';
import { mergeInto, previewMerge } from '../git/merge';
import { branchRef } from '../git/refs';
import { fieldsOf, git, literal } from '../git/run';
import { workingTree } from '../git/snapshot';
import { initSubmodules } from '../git/submodules';
import type { Worktree } from '../git/worktree';
import { userEnvironment } from '../runners/environment';
import { readIfPresent } from '../support/files';
import { hideControlFiles } from './control-files';
import { Halt } from '../support/errors';
import { runCommand } from '../runs/process';
import type { JobContext } from '../state/services';
import { ensureLane, ensureWorktree } from './worktrees';

/** Kept in the worktree's git folder, so that it goes when the worktree does. */
interface SetupRecord {
  /** The settings and dependencies that it was set up for. */
  key: string;
  /** The tree that set-up alone produced, which is therefore no real change. */
  tree: string | null;
}

const recordFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.setup');

export const setupRecord = (worktree: Worktree): SetupRecord | null =>
  JSON.parse(readIfPresent(recordFile(worktree)) || 'null');

/** Has the worktree set up again before its next job. */
export const forgetSetup = (worktree: Worktree): Promise<void> =>
  writeFile(recordFile(worktree), JSON.stringify({ key: '', tree: null } satisfies SetupRecord));

const DEPENDENCY_FOLDER = /(?:^|\/)(?:node_modules|\.?venv|vendor|target|__pycache__|\.bundle|\.gradle|\.yarn)\/$/;
const MANY_FILES = 200;

const untrackedIn = async (worktree: Worktree, ...args: string[]): Promise<string[]> =>
  fieldsOf(
    await git(worktree.path, ['ls-files', '-z', '--others', '--exclude-standard', ...args], overlooking(worktree)),
  );

/** A folder is hidden whole only if it holds dependencies. In any other, the agent may put work of its own. */
async function pathsToHide(worktree: Worktree, made: string): Promise<string[]> {
  const isOpen = made.endsWith('/') && !DEPENDENCY_FOLDER.test(made);
  const files = isOpen ? await untrackedIn(worktree, '--', literal(made)) : null;
  return (files && files.length <= MANY_FILES ? files : [made]).map((path) => path.replace(/\/$/, ''));
}

/** Runs the set-up command. What it leaves untracked is kept out of the commits. */
async function runSetup(context: JobContext, worktree: Worktree): Promise<void> {
  const before = await untrackedIn(worktree, '--directory');
  try {
    const { passed, output } = await runCommand(
      context,
      { step: 'setup', command: context.settings.setup },
      worktree.path,
    );
    if (!passed) throw new Halt('setup', `The set-up command failed.\n${clipStart(output, 600)}`);
  } finally {
    const made = (await untrackedIn(worktree, '--directory')).filter((path) => !before.includes(path));
    const paths = await Promise.all(made.map((path) => pathsToHide(worktree, path)));
    await hide(worktree, paths.flat(), await userEnvironment());
  }
}

/** Makes a worktree fit to work in, once: copied files, submodules and the set-up command. */
export async function setUp(context: JobContext, worktree: Worktree): Promise<void> {
  const { settings, project, task } = context;
  await hideControlFiles(context, worktree);
  const key = JSON.stringify([settings.setup, settings.copyFiles, task.after]);
  const previous = setupRecord(worktree);
  if (previous?.key === key) return;

  // A task that was planned before it had to wait for others catches up with them now.
  if (task.after.length > 0 && worktree.branch === task.workspace?.branch) {
    const { base } = requireWorkspace(task);
    const { conflicts } = await previewMerge(worktree.path, 'HEAD', branchRef(base));
    if (conflicts.length === 0) await mergeInto(worktree, branchRef(base), `Merge ${base}`);
    else if (!isMerging(worktree)) {
      await context.tasks.dispatch(task.id, { type: 'observed', fields: { conflicts } });
      throw new Halt(
        'blocked',
        `What it waited for conflicts with its own work, in: ${someOf(conflicts)}. Resolve that with an agent.`,
      );
    }
  }
  for (const file of settings.copyFiles.filter((name) => existsSync(join(project.path, name)))) {
    await cp(join(project.path, file), join(worktree.path, file), { recursive: true, force: false, dereference: true });
  }
  await initSubmodules(worktree, context.signal).catch((error: unknown) => {
    throw new Halt('setup', `The submodules could not be initialised. ${messageOf(error)}`);
  });
  if (settings.setup) await runSetup(context, worktree);
  const isFresh = !previous && task.counters.iteration === 0;
  const tree = isFresh && settings.setup ? await workingTree(worktree) : (previous?.tree ?? null);
  await writeFile(recordFile(worktree), JSON.stringify({ key, tree } satisfies SetupRecord));
}

/** The worktree in which a job runs, made and set up if need be. */
export async function readyWorktree(context: JobContext): Promise<Worktree> {
  const { isolated, itemId, step } = context.job;
  const worktree = isolated && itemId !== null ? await ensureLane(context, itemId) : await ensureWorktree(context);
  // A researcher only reads, in a worktree that lasts for one run.
  if (isolated && step === 'research') await hideControlFiles(context, worktree);
  else await setUp(context, worktree);
  return worktree;
}

import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { someOf } from '@shared/text';
import { clearLocks, mendBranch, returnToBranch } from '../git/branch';
import { isMerging } from '../git/conflicts';
import { changedPaths } from '../git/diff';
import { resetKeepingFiles } from '../git/hidden';
import { commitAndTree, ownRef, setRef } from '../git/refs';
import { restoreFiles, saveTree } from '../git/snapshot';
import { workingTree } from '../git/staging';
import { hurried, type Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { isAmong, readRecord, writeRecord } from '../support/files';
import { tell } from '../state/notices';
import { rescueBeforeReset, savedName } from './rescue';

/** Kept in the worktree's git folder from before a step that reads until its changes have been taken back. */
const readingSchema = z.object({
  /** The branch's tip and the worktree's files beforehand. */
  commit: z.string(),
  tree: z.string(),
  /** The plan, which is hidden, but is to be protected too. */
  planPath: z.string().nullable(),
  /** Files and folders that the step is meant to deliver. */
  kept: z.array(z.string()),
  /** The files when the step was cut short. What changes after that is a person's doing, and stays. */
  endTree: z.string().nullable(),
});
type Reading = z.infer<typeof readingSchema>;

const recordFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.reading');

const readingIn = (worktree: Worktree): Reading | null => readRecord(recordFile(worktree), readingSchema);

const record = (worktree: Worktree, reading: Reading): Promise<void> => writeRecord(recordFile(worktree), reading);

/** Each save has its own, since one that is repeated after a crash may find less than the first did. */
const newRef = ({ task }: TaskContext): string => ownRef(task.id, savedName('taken-back'));

/** Puts the branch and the index back, and leaves the files. The step's processes must be dead. */
async function dropCommits(context: TaskContext, worktree: Worktree, { commit }: Reading): Promise<void> {
  await clearLocks(worktree);
  await mendBranch(worktree, commit);
  await returnToBranch(worktree, () => rescueBeforeReset(context, worktree, savedName('strayed')));
  const hasCommitted = (await commitAndTree(worktree.path)).commit !== commit;
  if (hasCommitted) await setRef(worktree.path, newRef(context), 'HEAD');
  // A reset would end a merge that was under way before the step began.
  if (hasCommitted || !isMerging(worktree)) await resetKeepingFiles(worktree, commit);
}

/** Tells the task what was taken back, and returns those words. Null if nothing was. */
async function putFilesBack(context: TaskContext, worktree: Worktree, reading: Reading): Promise<string | null> {
  const { tree, endTree, planPath, kept } = reading;
  const ref = newRef(context);
  const now = await workingTree(worktree, { withFile: planPath });
  const changedSince = new Set(await changedPaths(worktree.path, endTree ?? now, now));
  const traces = await changedPaths(worktree.path, tree, endTree ?? now);
  const paths = traces.filter((path) => !isAmong(kept, path) && !changedSince.has(path));
  const takenBack =
    paths.length > 0 ? `The changes to ${someOf(paths)} are not part of the work. They are kept as ${ref}.` : null;
  if (takenBack) {
    await saveTree(worktree, now, [ref]);
    await tell(context, {
      kind: 'taken-back',
      message: takenBack,
      saved: ref.slice(ownRef(context.task.id, '').length),
    });
    await restoreFiles(worktree, paths, now, tree);
  }
  await rm(recordFile(worktree));
  return takenBack;
}

/** For a step that was cancelled, or cut short by a crash: notes how it left the files, to take that back later. */
export async function noteTraces(context: TaskContext, worktree: Worktree): Promise<void> {
  const { task, log } = context;
  try {
    const reading = readingIn(worktree);
    if (!reading || reading.endTree) return;
    await dropCommits(context, worktree, reading);
    const endTree = await workingTree(worktree, { withFile: reading.planPath });
    await saveTree(worktree, endTree, [newRef(context)]);
    await record(worktree, { ...reading, endTree });
  } catch (error) {
    // All that differs when the worktree is next used is then taken back, and saved.
    log.write(`What a step changed in task ${task.id} could not be noted`, error);
  }
}

/** Takes back what such a step left. Whatever next works in the worktree calls this first. */
export async function finishTakingBack(context: TaskContext, worktree: Worktree): Promise<void> {
  const reading = readingIn(worktree);
  if (reading) await putFilesBack(context, worktree, reading);
}

interface ReadingOptions {
  start: { commit: string; tree: string };
  /** The worktree is known to be that commit exactly. */
  isClean?: boolean;
  planPath?: string | undefined;
  kept?: string[];
}

/** Runs a step that only reads, and takes back whatever it changes in the work. What is taken back is saved first. */
export async function leavingNoTrace<T>(
  context: TaskContext,
  worktree: Worktree,
  { start, isClean, planPath, kept = [] }: ReadingOptions,
  work: () => Promise<T>,
): Promise<{ result: T; takenBack: string | null }> {
  const { id } = context.task;
  const tree = isClean ? start.tree : await workingTree(worktree, { withFile: planPath });
  // Nothing else holds uncommitted files for as long as a cancelled task may lie.
  if (tree !== start.tree) await saveTree(worktree, tree, [ownRef(id, `before-reading/${basename(worktree.path)}`)]);
  const reading = { commit: start.commit, tree, planPath: planPath ?? null, kept, endTree: null };
  await record(worktree, reading);
  try {
    const result = await work();
    context.signal?.throwIfAborted();
    await dropCommits(context, worktree, reading);
    return { result, takenBack: await putFilesBack(context, worktree, reading) };
  } catch (error) {
    await noteTraces(context, hurried(worktree));
    throw error;
  }
}

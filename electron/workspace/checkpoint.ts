import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { clearIndexLock, commitAll, returnToBranch } from '../git/commit';
import { commitAndTree, ownRef } from '../git/refs';
import { committedHidden, scrubHidden } from '../git/scrub';
import { snapshot } from '../git/snapshot';
import { uncancellable, type Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { Halt } from '../support/errors';
import { silenceOtherLoops } from './control-files';
import { requireRepository } from './worktrees';

/** After a cancel, how long each git command that reads the files may take. A cancel must not wait for a slow filter. */
const HURRIED_MS = 1000;

export const hurried = (worktree: Worktree): Worktree => uncancellable(worktree, HURRIED_MS);

export interface CheckpointRequest {
  runId: string;
  startCommit: string;
  /** Commits the changes to the branch with this message. Null leaves them uncommitted, and runs no hook. */
  message: string | null;
  planPath: string | undefined;
}

export interface Checkpoint {
  snapshot: string;
  commit: string;
  tree: string;
  commitError: string | null;
}

export function requireIntact(context: TaskContext, worktree: Worktree): void {
  requireRepository(context);
  if (existsSync(join(worktree.path, '.git')) && existsSync(worktree.gitDir)) return;
  const message = 'The worktree was deleted. Resume makes it again from the last checkpoint.';
  throw new Halt({ reason: 'worktree-missing', message });
}

/** Commits or not as the request says, and keeps the worktree under a ref. */
export async function saveWork(
  context: TaskContext,
  worktree: Worktree,
  request: CheckpointRequest,
): Promise<Checkpoint> {
  const { runId, startCommit, message, planPath } = request;
  const ref = (kind: string): string => ownRef(context.task.id, `${kind}/${runId}`);
  requireIntact(context, worktree);
  await Promise.all([clearIndexLock(worktree), silenceOtherLoops(worktree)]);
  const strayed = await returnToBranch(worktree, ref('strayed'));

  const { error, ...head } =
    message === null ? { ...(await commitAndTree(worktree.path)), error: null } : await commitAll(worktree, message);
  const commitError = error ?? strayed;
  const staged = message !== null && error === null;
  const keep = (): Promise<string> => snapshot(worktree, ref('checkpoints'), { withFile: planPath, staged });

  // A run seldom commits a hidden file, so the snapshot is made while that is looked into, and again if it did.
  const range = { since: startCommit, base: context.settings.base };
  const [needsScrub, saved] = await Promise.all([
    head.commit !== startCommit && committedHidden(worktree, range),
    keep(),
  ]);
  if (!needsScrub) return { ...head, snapshot: saved, commitError };
  await scrubHidden(worktree, range, ref('unscrubbed'));
  return { ...(await commitAndTree(worktree.path)), snapshot: await keep(), commitError };
}

/** Saves what a run left behind, once its processes are dead. The snapshot is made even if the commit is refused. */
export async function checkpoint(
  context: TaskContext,
  worktree: Worktree,
  request: CheckpointRequest,
): Promise<Checkpoint> {
  try {
    context.signal?.throwIfAborted();
    return await saveWork(context, worktree, request);
  } catch (error) {
    if (!context.signal?.aborted) throw error;
    // A cancelled run commits nothing. If this times out, the files stay where they are.
    return saveWork(context, hurried(worktree), { ...request, message: null });
  }
}

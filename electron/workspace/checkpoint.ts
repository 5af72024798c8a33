import { existsSync } from 'node:fs';
import { requireWorkspace } from '@shared/task';
import { clearIndexLock, commitAll, returnToBranch } from '../git/commit';
import { commitAndTree, ownRef } from '../git/refs';
import { committedHidden, scrubHidden } from '../git/scrub';
import { snapshot } from '../git/snapshot';
import type { Worktree } from '../git/worktree';
import { silenceOtherLoops } from './control-files';
import { Halt } from '../support/errors';
import type { TaskContext } from '../state/services';
import { requireRepository } from './worktrees';

export interface CheckpointRequest {
  runId: string;
  startCommit: string;
  /** Commits the changes to the branch with this message. Null leaves them uncommitted, and runs no hook. */
  message: string | null;
  planPath: string | undefined;
  signal?: AbortSignal;
}

export interface Checkpoint {
  snapshot: string;
  commit: string;
  tree: string;
  commitError: string | null;
}

export function requireIntact(context: TaskContext, worktree: Worktree): void {
  requireRepository(context);
  if (!existsSync(`${worktree.path}/.git`) || !existsSync(worktree.gitDir)) {
    throw new Halt('worktree-missing', 'The worktree was deleted. Resume makes it again from the last checkpoint.');
  }
}

/** Saves what a run left behind, once its processes are dead. The snapshot is made even if the commit is refused. */
export async function checkpoint(
  context: TaskContext,
  worktree: Worktree,
  request: CheckpointRequest,
): Promise<Checkpoint> {
  const ref = (kind: string): string => ownRef(context.task.id, `${kind}/${request.runId}`);
  requireIntact(context, worktree);
  await Promise.all([clearIndexLock(worktree), silenceOtherLoops(worktree)]);
  const strayed = await returnToBranch(worktree, ref('strayed'));

  let state =
    request.message === null
      ? { ...(await commitAndTree(worktree.path)), error: null }
      : await commitAll(worktree, request.message, request.signal);
  const range = { since: request.startCommit, base: requireWorkspace(context.task).base };
  const staged = request.message !== null && state.error === null;
  const save = (): Promise<string> => snapshot(worktree, ref('checkpoints'), { withFile: request.planPath, staged });
  const scrubbing = state.commit !== request.startCommit && committedHidden(worktree, range);
  const [needsScrub, asItStands] = await Promise.all([scrubbing, save()]);
  if (needsScrub) {
    await scrubHidden(worktree, range, ref('unscrubbed'));
    state = { ...(await commitAndTree(worktree.path)), error: state.error };
  }
  const saved = needsScrub ? await save() : asItStands;
  return { snapshot: saved, commit: state.commit, tree: state.tree, commitError: state.error ?? strayed };
}

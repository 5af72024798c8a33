import { mergeInto } from '../git/merge';
import type { Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { changingWhole, savedName } from './rescue';
import { forgetSetup } from './setup-record';
import { settleSource } from './source-file';

export const MERGE_OF_STACK = 'Merge the work below';

/** Merges the work of others into the task's worktree. Returns the files that conflict, which are left for a builder. */
export async function mergeOthersWork(
  context: TaskContext,
  worktree: Worktree,
  ref: string,
  message: string,
): Promise<string[]> {
  // It may bring other dependencies.
  await forgetSetup(worktree);
  const settle = (conflicts: string[]): Promise<string[]> => settleSource(context.task, worktree, ref, conflicts);
  return changingWhole(context, worktree, savedName('before-merge'), () => mergeInto(worktree, ref, message, settle));
}

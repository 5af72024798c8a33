import { mkdir } from 'node:fs/promises';
import { hasJobs } from '../core/status';
import { isMerged, refuse } from '../core/task';
import { withdraw } from '../state/notices';
import type { TaskContext } from '../state/services';
import { namesIn } from '../support/files';
import { rescue, savedName } from './rescue';
import { findSaved, writeSaved } from './saved';
import { tidy } from './take-up';
import { changingWorkspace, ensureWorktree, existingWorktree } from './worktrees';

function requireAtRest({ task }: TaskContext): void {
  if (isMerged(task)) refuse('The task is merged, and has no worktree. Copy the files to a folder instead.');
  if (hasJobs(task)) refuse('The task is at work. Pause it first.');
}

/** Writes a saved state's files into the worktree, which is saved first. A job that starts meanwhile waits. */
export async function putBack(given: TaskContext, name: string): Promise<void> {
  requireAtRest(given);
  const saved = await findSaved(given, name);
  const worktree = await ensureWorktree(given);
  await changingWorkspace(given, async (context) => {
    requireAtRest(context);
    await tidy(context, worktree);
    await rescue(context, worktree, savedName('before-put-back'));
    await writeSaved(context, saved.state, worktree.path, worktree.path);
    await withdraw(context, ...context.task.notices.flatMap((each) => (each.saved === saved.name ? [each.kind] : [])));
  });
}

/** Writes them into a folder of the user's choosing instead, and returns their names. */
export async function exportSaved(context: TaskContext, name: string, folder: string): Promise<string[]> {
  const { state } = await findSaved(context, name);
  if ((await namesIn(folder)).length > 0) refuse(`${folder} is not empty. Choose a new or an empty folder.`);
  await mkdir(folder, { recursive: true });
  return writeSaved(context, state, existingWorktree(context)?.path ?? context.project.path, folder);
}

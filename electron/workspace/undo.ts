import type { LeftState } from '@shared/model/task';
import { count, someOf } from '@shared/text';
import { requireWorkspace } from '../core/task';
import { changedPaths } from '../git/diff';
import { branchRef, countCommits, resolveRef } from '../git/refs';
import { workingTree } from '../git/staging';
import { differsFrom } from '../git/status';
import type { TaskContext } from '../state/services';
import { PLAN_PLACES } from './control-files';
import { existingWorktree } from './worktrees';

/** What undoing the latest rewind would take off the branch or out of the worktree, in words. Null if nothing. */
export async function workLostByUndo(context: TaskContext, { target, rewoundTo }: LeftState): Promise<string | null> {
  const { task, project } = context;
  const tip = await resolveRef(project.path, branchRef(requireWorkspace(task).branch));
  const commits = tip ? await countCommits(project.path, `${target}^`, tip) : 0;
  if (commits > 0) return count(commits, 'commit');

  const worktree = existingWorktree(context);
  if (!worktree || !tip || !(await differsFrom(worktree, tip))) return null;
  // Uncommitted files that the rewind itself laid down are no newer work.
  const since = await changedPaths(project.path, rewoundTo ?? tip, await workingTree(worktree));
  const edited = since.filter((path) => !PLAN_PLACES.includes(path));
  return edited.length > 0 ? `the changes to ${someOf(edited, 3)}` : null;
}

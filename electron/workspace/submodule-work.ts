import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CommitRange } from '@shared/model/phase';
import { someOf } from '@shared/text';
import { checksProofOf } from '../core/verification';
import { dependencyFolderOf } from '../formats/generated';
import { ownRef, resolveRef } from '../git/refs';
import { untrackedFiles } from '../git/status';
import { fetchCommit, hasEdits, isUnpushed, movedSubmodules, submodulesOf } from '../git/submodules';
import type { Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { tell } from '../state/notices';

/** The submodules whose work a clone of the branch would lack, each with the reason in words. */
export async function unpushedWork(worktree: Worktree, { from, to }: CommitRange): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const submodules = await submodulesOf(worktree);
  const moved = submodules.length > 0 ? await movedSubmodules(worktree.path, from, to) : [];
  for (const submodule of submodules) {
    const { place } = submodule;
    const commit = moved.find((each) => each.place === place)?.commit;
    if (await hasEdits(submodule, 'no'))
      found.set(
        place,
        `The submodule ${place} has edits that are in no commit. A merge leaves them out, and saves them.`,
      );
    else if (commit && (await isUnpushed(submodule, commit)))
      found.set(
        place,
        `The submodule ${place} is at a commit that has not been pushed. No other clone could check it out.`,
      );
  }
  return found;
}

/** Set-up and checks leave files in submodules too, so new ones there are only warned of. */
export async function newFilesInSubmodules(worktree: Worktree): Promise<string[]> {
  const files: string[] = [];
  for (const submodule of await submodulesOf(worktree)) {
    const own = (await untrackedFiles(submodule)).filter((file) => !dependencyFolderOf(file));
    for (const file of own) files.push(`${submodule.place}/${file}`);
  }
  return files.length > 0
    ? [`A merge leaves out these new files in submodules, and saves them: ${someOf(files)}.`]
    : [];
}

/** Once a merge has landed, gives the user's own submodules the commits that only the task has, and says to push them. */
export async function handOverSubmodules(context: TaskContext, { from, to }: CommitRange): Promise<void> {
  const { project, task } = context;
  const toPush: string[] = [];
  for (const { place, commit } of await movedSubmodules(project.path, from, to)) {
    const path = join(project.path, place);
    // The repository has a submodule's commit only if a checkpoint found it unpushed.
    if (!(await resolveRef(project.path, `${commit}^{commit}`))) continue;
    if (existsSync(join(path, '.git')))
      await fetchCommit(path, project.path, `+${commit}:${ownRef(task.id, 'merged')}`);
    if (checksProofOf(task)?.commit !== to || checksProofOf(task)?.unpushed?.includes(place))
      toPush.push(`${commit.slice(0, 7)} of ${place}`);
  }
  const message = `Push the submodule commit ${someOf(toPush)} before you push ${context.settings.base}, or other clones cannot check it out.`;
  if (toPush.length > 0) await tell(context, { kind: 'push-submodule', message });
}

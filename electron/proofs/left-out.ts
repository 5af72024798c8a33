import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isInstalled, isOutputFile } from '../formats/generated';
import { nameOf } from '../formats/paths';
import { changedPaths } from '../git/diff';
import { optionsFor } from '../git/hidden';
import { listFiles, workingTree } from '../git/staging';
import { looseEntries, modifiedFiles, untrackedFiles } from '../git/status';
import { submodulesOf } from '../git/submodules';
import type { Worktree } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { differs, isAmong } from '../support/files';
import { controlPaths } from '../workspace/control-files';
import { findIgnored } from '../workspace/ignored-files';
import { setupRecord } from '../workspace/setup-record';

const MAX_LISTED = 40;

/** Files that an agent wrote where git does not look, and the folders of a build that only it has run. */
async function ignoredIn(context: TaskContext, worktree: Worktree): Promise<string[]> {
  const { tracked } = await listFiles(worktree, optionsFor(worktree));
  const submodules = tracked.flatMap(({ isLink, path }) => (isLink ? path : []));
  const { bundles } = await findIgnored(
    context,
    worktree,
    tracked.map(({ path }) => path),
  );
  const files = bundles.flatMap((bundle) => bundle.files).filter((path) => !isAmong(submodules, path));
  const clean = context.home.cleanCheckout(context.project.id).path;
  const others = (await looseEntries(worktree.path)).filter(
    (path) =>
      !existsSync(join(clean, path)) &&
      !isInstalled(`${path}/`) &&
      !isOutputFile(nameOf(path)) &&
      !bundles.some((bundle) => isAmong([path], bundle.path)),
  );
  return [...files, ...others];
}

async function editedCopies({ project }: TaskContext, worktree: Worktree): Promise<string[]> {
  const edited: string[] = [];
  for (const path of setupRecord(worktree).copied ?? [])
    if (await differs(join(project.path, path), join(worktree.path, path))) edited.push(path);
  return edited;
}

async function editsInSubmodules(worktree: Worktree): Promise<string[]> {
  const found: string[] = [];
  for (const submodule of await submodulesOf(worktree))
    for (const path of [...(await modifiedFiles(submodule)), ...(await untrackedFiles(submodule))])
      found.push(`${submodule.place}/${path}`);
  return found;
}

/** What the worktree has and its commit lacks. Those that a failure's `output` mentions come first. */
export async function leftOutOf(
  context: TaskContext,
  worktree: Worktree,
  commit: string,
  output: string,
): Promise<string[]> {
  const overlooked = await changedPaths(worktree.path, commit, await workingTree(worktree, { withOverlooked: true }));
  const all = [
    ...overlooked,
    ...(await editedCopies(context, worktree)),
    ...(await editsInSubmodules(worktree)),
    ...(await ignoredIn(context, worktree)),
  ].filter((path) => !isAmong(controlPaths(context.task), path));
  const isMentioned = (path: string): boolean => output.includes(nameOf(path).replace(/(?<=.)\.\w+$/, ''));
  return [...new Set([...all.filter(isMentioned), ...all])].slice(0, MAX_LISTED);
}

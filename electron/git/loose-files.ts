import { join } from 'node:path';
import { commitTree } from './refs';
import { fieldsOf, git, type Supervision } from './run';
import { withEmptyIndex } from './scratch-index';
import type { Worktree } from './worktree';

/** These files are no part of the work, so neither its line ends nor its sparse checkout apply to them. */
const AS_THEY_ARE = ['core.autocrlf=false', 'core.safecrlf=false', 'core.sparseCheckout=false'];

export const filesIn = async (cwd: string, tree: string): Promise<string[]> =>
  fieldsOf(await git(cwd, ['ls-tree', '-r', '-z', '--name-only', tree]));

/** A name that is not UTF-8 is mangled when it is read, and cannot be given back to git. */
export const isNamed = (file: string): boolean => !file.includes('\uFFFD');

export const emptyTree = (cwd: string): Promise<string> => withEmptyIndex((env) => git(cwd, ['write-tree'], { env }));

/** A commit that holds these files of the worktree and nothing else. */
export function commitFiles({ path, supervision }: Worktree, files: string[]): Promise<string> {
  return withEmptyIndex(async (env) => {
    const options = { env, config: AS_THEY_ARE, supervision };
    await git(path, ['update-index', '--add', '--remove', '-z', '--stdin'], { ...options, input: files.join('\0') });
    return commitTree(path, await git(path, ['write-tree'], options), [], 'Ignored files');
  });
}

/** Writes files of a commit into a folder, over any that are there. */
export async function writeFiles(
  { cwd, supervision }: { cwd: string; supervision: Supervision },
  commit: string,
  files: string[],
  folder: string,
): Promise<void> {
  if (files.length === 0) return;
  await withEmptyIndex(async (env) => {
    const options = { env, config: AS_THEY_ARE, supervision };
    await git(cwd, ['read-tree', commit], options);
    const args = ['checkout-index', '--force', `--prefix=${join(folder, '/')}`, '-z', '--stdin'];
    await git(cwd, args, { ...options, input: files.join('\0') });
  });
}

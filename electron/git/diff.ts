import { LIMITS } from '@shared/limits';
import type { ChangedFile } from '@shared/views';
import { fieldsOf, git, literal, succeeds } from './run';

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const DIFF = ['diff-tree', '-r', '--find-renames', '--no-ext-diff', '--no-color'];

export async function changedFiles(cwd: string, from: string, to: string): Promise<ChangedFile[]> {
  const fields = (await git(cwd, [...DIFF, '-z', '--raw', '--numstat', from, to])).split('\0').reverse();
  const next = (): string => fields.pop() ?? '';
  const files: ChangedFile[] = [];
  while (fields.at(-1)?.startsWith(':')) {
    const status = STATUSES[next().split(' ')[4]?.[0] ?? ''] ?? 'modified';
    files.push({ status, oldPath: status === 'renamed' ? next() : null, path: next(), lines: null });
  }
  // The counts follow in the same order. Those of a rename are followed by both names.
  for (const file of files) {
    const [added, removed] = next().split('\t');
    if (file.oldPath !== null) fields.length -= 2;
    file.lines = added === '-' ? null : { added: Number(added), removed: Number(removed) };
  }
  return files;
}

/** Tracked files that differ from the commit that is checked out. */
export const modifiedFiles = async (cwd: string): Promise<string[]> =>
  fieldsOf(await git(cwd, ['diff', '--name-only', '-z', '--ignore-submodules', 'HEAD']));

/** Undoes the commits `from..to` in the index and the files, wholly or not at all. Returns whether it could. */
export async function undoRange(cwd: string, from: string, to: string): Promise<boolean> {
  const patch = await git(cwd, ['diff-tree', '--patch', '--binary', to, from]);
  return patch === '' || succeeds(cwd, ['apply', '--index'], { input: `${patch}\n` });
}

/** The patch of one file, given under both its names if it was renamed. Null if it is too large to show. */
export async function patchOf(cwd: string, from: string, to: string, paths: string[]): Promise<string | null> {
  const patch = await git(cwd, [...DIFF, '--patch', from, to, '--', ...paths.map(literal)], {
    // Git treats larger files as binary, and so never loads or prints them.
    config: [`core.bigFileThreshold=${20 * LIMITS.patchBytes}`],
  });
  return patch.length > LIMITS.patchBytes ? null : `${patch}\n`;
}

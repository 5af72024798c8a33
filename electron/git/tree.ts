import { fieldsOf, git, literal } from './run';

export interface TreeEntry {
  path: string;
  id: string;
}

/** Every file of a commit, and every submodule. */
export async function filesOf(cwd: string, commit: string): Promise<TreeEntry[]> {
  return fieldsOf(await git(cwd, ['ls-tree', '-r', '-z', commit])).map((entry) => {
    const tab = entry.indexOf('\t');
    return { path: entry.slice(tab + 1), id: entry.slice(entry.lastIndexOf(' ', tab) + 1, tab) };
  });
}

/** For each path that differs, what `to` has there. A path that it lacks has a mode of zeros. */
export async function changedEntries(cwd: string, from: string, to: string): Promise<(TreeEntry & { mode: string })[]> {
  const args = ['diff-tree', '-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none', from, to];
  const fields = fieldsOf(await git(cwd, args));
  return fields.flatMap((field, index) => {
    const [, mode = '', , id = ''] = field.split(' ');
    return index % 2 === 0 ? { path: fields[index + 1] ?? '', mode, id } : [];
  });
}

/** Those of these paths that a commit has. */
export async function filesAmong(cwd: string, commit: string, paths: string[]): Promise<string[]> {
  const inside = paths.filter((path) => !/^\/|(?:^|\/)\.\.(?:\/|$)|[\0:\\]/.test(path));
  if (inside.length === 0) return [];
  return fieldsOf(await git(cwd, ['ls-tree', '-z', '--name-only', commit, '--', ...inside.map(literal)]));
}

/** Those of these paths that have a line which matches, in any of the commits. */
export async function filesMatching(
  cwd: string,
  pattern: string,
  commits: string[],
  paths: string[],
): Promise<string[]> {
  if (paths.length === 0) return [];
  const args = ['grep', '-l', '-z', '-I', '-E', '-e', pattern, ...commits, '--', ...paths.map(literal)];
  const found = fieldsOf(await git(cwd, args, { expect: [1] }));
  return [...new Set(found.map((entry) => entry.slice(entry.indexOf(':') + 1)))];
}

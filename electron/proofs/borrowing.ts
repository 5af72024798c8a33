import { existsSync } from 'node:fs';
import { cp, lstat, mkdir, readdir, readFile, realpath, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { holdsPackages } from '../formats/generated';
import { looseEntries } from '../git/status';
import type { TaskContext } from '../state/services';
import { namesIn } from '../support/files';
import { setupRecord } from '../workspace/setup-record';
import { existingWorktree } from '../workspace/worktrees';

/** The dependency folders of a task's worktree. */
export interface Loan {
  from: string;
  paths: string[];
}

/** Without a set-up command, nothing else could give the clean checkout its dependencies. */
export async function findLoan(context: TaskContext): Promise<Loan> {
  const worktree = context.settings.setup ? null : existingWorktree(context);
  if (!worktree) return { from: '', paths: [] };
  const { copied = [] } = setupRecord(worktree);
  const paths: string[] = [];
  for (const path of await looseEntries(worktree.path)) {
    const at = join(worktree.path, path);
    if (!copied.includes(path) && holdsPackages(path, await namesIn(at), await namesIn(dirname(at)))) paths.push(path);
  }
  return { from: worktree.path, paths };
}

/** Folders that are no package themselves: a scope, a Python environment's own, and those that tools write into. */
const GROUP = /^(?:@.+|\.(?!pnpm$|cache$).+|bin|Scripts|[Ll]ib|python[\d.]+|site-packages)$/;

const SCRIPT_BYTES = 64_000;

interface Roots {
  worktree: string;
  checkout: string;
}

/** An editable install and a launcher name the worktree, whose code would otherwise be what is tested. */
async function copyPointingHere(from: string, to: string, { worktree, checkout }: Roots): Promise<void> {
  const stats = await lstat(from);
  const bytes = stats.isFile() && stats.size <= SCRIPT_BYTES ? await readFile(from) : null;
  if (!bytes?.includes(worktree) || bytes.includes(0)) return cp(from, to, { verbatimSymlinks: true });
  await writeFile(
    to,
    bytes.toString().replaceAll(worktree, () => checkout),
    { mode: stats.mode },
  );
}

/**
 * Links each package, and not the whole folder. So a check that empties the folder leaves the worktree's whole, and
 * the relative link to a package of the repository's own leads to the clean checkout's code.
 */
async function linkEntries(from: string, to: string, roots: Roots): Promise<void> {
  if (!(await lstat(from)).isDirectory()) return copyPointingHere(from, to, roots);
  await mkdir(to, { recursive: true });
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    const isPackage = entry.isDirectory() && !GROUP.test(entry.name);
    await (isPackage ? symlink(source, target, 'junction') : linkEntries(source, target, roots));
  }
}

export async function borrow({ from, paths }: Loan, checkout: string): Promise<void> {
  if (paths.length === 0) return;
  const roots = { worktree: await realpath(from), checkout: await realpath(checkout) };
  for (const path of paths)
    if (!existsSync(join(checkout, path))) await linkEntries(join(from, path), join(checkout, path), roots);
}

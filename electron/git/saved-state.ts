import { z } from 'zod';
import { commitTree } from './refs';
import { git } from './run';

const inner = z.object({
  place: z.string(),
  /** What it had checked out. */
  head: z.string(),
  branch: z.string().optional(),
  /** Its files, with all the commits that are named here as parents. */
  commit: z.string(),
  branches: z.record(z.string(), z.string()).optional(),
  stashes: z.array(z.object({ commit: z.string(), message: z.string() })).optional(),
});

/** The work of a repository inside the worktree. */
export type SavedInner = z.infer<typeof inner>;

/**
 * A saved state is a commit whose tree is the worktree's files and whose first parent is the commit that it stood on.
 * Whatever else it holds is named in its message, and kept alive by further parents.
 */
const partsSchema = z.object({
  savedAt: z.number().optional(),
  /** A commit of the index. */
  staged: z.string().optional(),
  /** A commit of nothing but ignored files. */
  ignored: z.string().optional(),
  /** The conflicts in the index, as `git ls-files --unmerged -z` prints them. */
  unmerged: z.string().optional(),
  merge: z.object({ head: z.string(), message: z.string() }).optional(),
  /** The paths that were kept out of its commits. */
  hidden: z.array(z.string()).optional(),
  submodules: z.array(inner).optional(),
  /** Histories: of other repositories inside the worktree, and of commits that it made and left. */
  histories: z.array(z.string()).optional(),
});
export type Parts = z.infer<typeof partsSchema>;

const SUBJECT = 'Checkpoint\n\n';

export function commitState(cwd: string, tree: string, parts: Parts, standsOn = 'HEAD'): Promise<string> {
  const { staged, ignored, merge, submodules = [], histories = [] } = parts;
  const held = [staged, ignored, merge?.head, ...submodules.map(({ commit }) => commit), ...histories];
  const parents = [standsOn, ...held.filter((commit) => commit !== undefined)];
  return commitTree(cwd, tree, parents, SUBJECT + JSON.stringify({ ...parts, savedAt: Date.now() }));
}

/** Any other commit is a state with no further parts. */
export const partsIn = (message: string): Parts =>
  message.startsWith(`${SUBJECT}{`) ? partsSchema.parse(JSON.parse(message.slice(SUBJECT.length))) : {};

export const partsOf = async (cwd: string, state: string): Promise<Parts> =>
  partsIn(await git(cwd, ['show', '--no-patch', '--no-show-signature', '--format=%B', state]));

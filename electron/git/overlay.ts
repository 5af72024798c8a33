import { commitTree } from './refs';
import { git } from './run';
import { withEmptyIndex } from './scratch-index';
import { changedEntries } from './tree';

export interface Overlay {
  /** These are as `base` has them, which may be not at all. */
  fromBase: string[];
  removed?: string[];
  written?: { path: string; text: string }[];
}

/** A commit on no branch, which is `commit` with some files changed. */
export async function overlaid(repo: string, commit: string, base: string, overlay: Overlay): Promise<string> {
  const { fromBase, removed = [], written = [] } = overlay;
  const inBase = new Map(
    (await changedEntries(repo, commit, base)).map(({ path, mode, id }) => [path, `${mode} ${id}`]),
  );
  // For `update-index --index-info`, mode 0 is a removal.
  const entries = [
    ...fromBase.filter((path) => inBase.has(path)).map((path) => `${inBase.get(path)}\t${path}\0`),
    ...removed.map((path) => `0 ${'0'.repeat(commit.length)}\t${path}\0`),
  ];
  for (const { path, text } of written)
    entries.push(`100644 ${await git(repo, ['hash-object', '-w', '--stdin'], { input: text })}\t${path}\0`);
  const tree = await withEmptyIndex(async (env) => {
    await git(repo, ['read-tree', '--no-sparse-checkout', commit], { env });
    await git(repo, ['update-index', '--add', '--replace', '-z', '--index-info'], { env, input: entries.join('') });
    return git(repo, ['write-tree'], { env });
  });
  return commitTree(repo, tree, [commit], 'For a proof');
}

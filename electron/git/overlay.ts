import { commitTree } from './refs';
import { fieldsOf, git } from './run';
import { withEmptyIndex } from './scratch-index';

export interface Overlay {
  /** These are as `base` has them, which may be not at all. */
  fromBase: string[];
  removed?: string[];
  written?: { path: string; text: string }[];
}

/** For each path that differs, its entry in `to` as `update-index --index-info` takes it. Mode 0 is a removal. */
async function entriesIn(repo: string, from: string, to: string): Promise<Map<string, string>> {
  const fields = fieldsOf(await git(repo, ['diff-tree', '-r', '-z', '--raw', '--no-renames', from, to]));
  const entries = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 2) {
    const [, mode, , id] = fields[at]?.split(' ') ?? [];
    entries.set(fields[at + 1] ?? '', `${mode} ${id}`);
  }
  return entries;
}

/** A commit on no branch, which is `commit` with some files changed. */
export async function overlaid(repo: string, commit: string, base: string, overlay: Overlay): Promise<string> {
  const { fromBase, removed = [], written = [] } = overlay;
  const inBase = await entriesIn(repo, commit, base);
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

import type { Dirent } from 'node:fs';
import { chmod, readdir } from 'node:fs/promises';
import { sep } from 'node:path';
import { hasCode } from './errors';
import { removeTree } from './files';

type Entry = Dirent<Buffer>;

function entriesOf(folder: Buffer): Promise<Entry[]> {
  const read = (): Promise<Entry[]> => readdir(folder, { withFileTypes: true, encoding: 'buffer' });
  return read().catch(async (error: unknown) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ENAMETOOLONG')) return [];
    if (!hasCode(error, 'EACCES')) throw error;
    await chmod(folder, 0o700);
    return read();
  });
}

/**
 * The paths under a folder that pass the test, as bytes, since a name need not be UTF-8. It follows no link, and opens
 * up a folder that may not be listed.
 */
export async function findUnder(folder: string | Buffer, test: (entry: Entry) => boolean): Promise<Buffer[]> {
  const pathOf = ({ name }: Entry): Buffer => Buffer.concat([Buffer.from(folder), Buffer.from(sep), name]);
  const entries = await entriesOf(Buffer.from(folder));
  const deeper = entries.filter((entry) => entry.isDirectory()).map((entry) => findUnder(pathOf(entry), test));
  return [...entries.filter(test).map(pathOf), ...(await Promise.all(deeper)).flat()];
}

/** Removes a tree in which folders may be read-only, as Go leaves them. */
export function removeStubbornTree(path: string): Promise<void> {
  return removeTree(path).catch(async (error: unknown) => {
    if (!hasCode(error, 'EACCES')) throw error;
    for (const folder of await findUnder(path, (entry) => entry.isDirectory())) await chmod(folder, 0o700);
    await removeTree(path);
  });
}

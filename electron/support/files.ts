import { readFileSync } from 'node:fs';
import { lstat, mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { ZodType } from 'zod';
import { LIMITS } from '@shared/limits';
import { Refusal } from '@shared/refusal';
import { decode, type Encoding } from '../formats/decode';
import { expecting, hasCode } from './errors';

const ABSENT = ['ENOENT', 'ENOTDIR', 'EISDIR'];
/** How following a path fails if it leads nowhere. */
export const UNRESOLVED = ['ENOENT', 'ENOTDIR', 'ELOOP'];
const isAbsent = (error: unknown): boolean => hasCode(error, ...ABSENT);

/** For small files of the app's own. Null if there is no such file. */
export function readIfPresent(path: string): string | null {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (isAbsent(error)) return null;
    throw error;
  }
}

export async function readRange(path: string, from: number, length: number): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, from);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

export const sizeOf = (path: string): Promise<number> => lstat(path).then(({ size }) => size, expecting(ABSENT, 0));

/** For files that a user or an agent wrote: in any encoding, and never more than the limit. Null if there is none. */
export async function readDocumentFile(path: string): Promise<{ text: string; encoding: Encoding } | null> {
  try {
    const found = await stat(path);
    if (!found.isFile()) return null;
    return decode(await readRange(path, 0, Math.min(found.size, LIMITS.documentBytes + 1)), path);
  } catch (error) {
    if (isAbsent(error)) return null;
    throw hasCode(error, 'EACCES') ? new Refusal(`${path} cannot be read: permission denied.`) : error;
  }
}

export const readText = async (path: string): Promise<string | null> => (await readDocumentFile(path))?.text ?? null;

/** Writes a file and its folders. What stood there is replaced, so a link left by an agent is never followed. */
export async function put(path: string, content: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await rm(path, { force: true });
  await writeFile(path, content);
}

/** Windows holds on to files for a moment after their process has gone. */
export const removeTree = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true, maxRetries: 5, retryDelay: 200 });

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '' && route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Empty for a folder that is not there, or may not be read. */
export const namesIn = (folder: string): Promise<string[]> =>
  readdir(folder).catch(expecting([...ABSENT, 'EACCES'], []));

/** Null if there is no such file. */
export const readBytes = (path: string): Promise<Buffer | null> => readFile(path).catch(expecting(ABSENT, null));

/** Whether two files have other contents. One that is not there differs from any that is. */
export async function differs(one: string, other: string): Promise<boolean> {
  const [a, b] = await Promise.all([readBytes(one), readBytes(other)]);
  return a && b ? !a.equals(b) : a !== b;
}

export async function diskUsage(path: string): Promise<number> {
  const found = await lstat(path).catch(expecting([...ABSENT, 'EACCES'], null));
  if (!found?.isDirectory()) return found?.size ?? 0;
  let total = 0;
  for (const name of await namesIn(path)) total += await diskUsage(join(path, name));
  return total;
}

/** Whether a path, written with slashes as git does, is one of these or lies inside one. */
export const isAmong = (paths: string[], path: string): boolean =>
  paths.some((each) => path === each || path.startsWith(`${each}/`));

/** Replaces a small file of the app's own in one step, so that a crash leaves the old one or the new. */
export async function writeRecord(path: string, value: unknown): Promise<void> {
  await writeFile(`${path}.new`, JSON.stringify(value));
  await rename(`${path}.new`, path);
}

/** Null if there is none. */
export function readRecord<T>(path: string, schema: ZodType<T>): T | null {
  const text = readIfPresent(path);
  return text ? schema.parse(JSON.parse(text)) : null;
}

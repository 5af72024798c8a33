import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import { requireAttachable } from '@shared/attachments';
import type { Params } from '@shared/contract';
import { Refusal } from '@shared/refusal';
import { expecting } from '../support/errors';
import { collect } from './options';
import { Cli } from './session';

export interface AttachOptions {
  attach?: string[];
}

export const withAttach = (command: Command): Command =>
  command.option('--attach <file>', 'a picture or another file for the agent. Repeatable', collect);

/** Copies the files into the data folder, and returns what a request names them by. */
export async function attached(cli: Cli, { attach }: AttachOptions): Promise<Params<'task.note'>['attachments']> {
  if (!attach) return undefined;
  const { readFile, stat } = await import('node:fs/promises');
  const stored = [];
  for (const path of attach.map((each) => resolve(each))) {
    const found = await stat(path).catch(expecting(['ENOENT', 'ENOTDIR'], null));
    if (!found?.isFile()) throw new Refusal(found ? `${path} is not a file.` : `There is no file at ${path}.`);
    requireAttachable(basename(path), found.size);
    const { id, name } = await cli.call('attachment.add', {
      name: basename(path),
      base64: await readFile(path, 'base64'),
    });
    stored.push({ id, name });
  }
  return stored;
}

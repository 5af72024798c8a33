import { constants } from 'node:fs';
import { copyFile, lstat, mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ATTACHMENT_FOLDER, attachmentPath, pictureType, SCREENSHOT_FOLDER } from '@shared/attachments';
import { LIMITS } from '@shared/limits';
import type { StoredFile } from '@shared/model/attachment';
import { bytes, clipStart, someOf } from '@shared/text';
import { attachmentsOf } from '../core/attachments';
import { MAX_SCREENSHOTS } from '../core/screenshots';
import { refuse } from '../core/task';
import type { Worktree } from '../git/worktree';
import { tell } from '../state/notices';
import type { TaskContext } from '../state/services';
import { storedPath, storeFile } from '../state/stored-files';
import { expecting, hasCode } from '../support/errors';
import { removeTree, UNRESOLVED } from '../support/files';
import { findUnder } from '../support/walk';

/** Gives the worktree fresh copies of the task's attachments, whatever an earlier run has done to them. */
export async function placeAttachments({ home, task }: TaskContext, worktree: Worktree): Promise<void> {
  const folder = join(worktree.path, ATTACHMENT_FOLDER);
  await removeTree(folder);
  for (const file of attachmentsOf(task)) {
    await mkdir(folder, { recursive: true });
    await copyFile(
      storedPath(home, file.id),
      join(worktree.path, attachmentPath(file)),
      constants.COPYFILE_FICLONE,
    ).catch((error: unknown) => {
      if (!hasCode(error, 'ENOENT')) throw error;
      refuse(
        `The attachment ${file.name} is no longer in the data folder. Remove it in the Spec tab, or attach it again.`,
      );
    });
  }
}

export const makeScreenshotFolder = (worktree: Worktree): Promise<unknown> =>
  mkdir(join(worktree.path, SCREENSHOT_FOLDER), { recursive: true }).catch(expecting(['EEXIST', 'ENOENT'], undefined));

/** Moves the pictures that a run has left into the store. A link is never followed, since it could lead to any file. */
export async function collectScreenshots(context: TaskContext, worktree: Worktree): Promise<StoredFile[]> {
  const folder = join(worktree.path, SCREENSHOT_FOLDER);
  if (!(await lstat(folder).catch(expecting(UNRESOLVED, null)))?.isDirectory()) return [];
  const pictures = await findUnder(folder, (entry) => entry.isFile() && pictureType(String(entry.name)) !== null);
  const nameOf = (path: Buffer): string => clipStart(String(path).slice(folder.length + 1), 255);
  const [stored, dropped]: [StoredFile[], string[]] = [[], []];
  for (const path of pictures.sort((a, b) => nameOf(a).localeCompare(nameOf(b), 'en', { numeric: true }))) {
    const { size } = await lstat(path);
    const isTaken = size > 0 && size <= LIMITS.attachmentBytes && stored.length < MAX_SCREENSHOTS;
    const content = isTaken ? await readFile(path).catch(expecting(['EACCES'], null)) : null;
    if (content) stored.push(await storeFile(context.home, nameOf(path), content));
    else dropped.push(nameOf(path));
    await rm(path).catch(expecting(['EACCES'], undefined));
  }
  const message = `A run can leave ${MAX_SCREENSHOTS} screenshots of up to ${bytes(LIMITS.attachmentBytes)}. Not kept: ${someOf(dropped)}.`;
  if (dropped.length > 0) await tell(context, { kind: 'screenshots-dropped', message });
  return stored;
}

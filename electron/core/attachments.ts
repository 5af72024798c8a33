import { attachmentPath } from '@shared/attachments';
import { LIMITS } from '@shared/limits';
import type { Attachment, StoredFile } from '@shared/model/attachment';
import type { Task } from '@shared/model/task';
import { code } from '@shared/text';
import { refuse, update } from './task';

export const attachmentsOf = ({ brief }: Task): Attachment[] => brief.attachments ?? [];

export function withAttached(task: Task, files: StoredFile[] | undefined, sentWith: Attachment['sentWith']): Task {
  if (!files?.length) return task;
  const all = [...attachmentsOf(task), ...files.map((file) => ({ ...file, sentWith }))];
  const attachments = all.filter(
    (one, index) => all.findIndex(({ id, name }) => id === one.id && name === one.name) === index,
  );
  if (attachments.length > LIMITS.attachments)
    refuse(`A card can have ${LIMITS.attachments} attachments at most. Remove some in its Spec tab.`);
  return update(task, { brief: { attachments } });
}

/** Each is named by its name, or by its place in the worktree. */
export function withDetached(task: Task, named: string[] = []): Task {
  if (named.length === 0) return task;
  const isMeant = (file: Attachment, word: string): boolean => word === file.name || word === attachmentPath(file);
  const unknown = named.find((word) => !attachmentsOf(task).some((file) => isMeant(file, word)));
  if (unknown) refuse(`The card has no attachment "${unknown}".`);
  return update(task, {
    brief: { attachments: attachmentsOf(task).filter((file) => !named.some((word) => isMeant(file, word))) },
  });
}

/** A person's words, with the files that came with them. Empty if there are neither. */
export const naming = (text: string | undefined, files: StoredFile[] = []): string =>
  [text, files.length > 0 && `Attached to this: ${files.map((file) => code(attachmentPath(file))).join(', ')}`]
    .filter(Boolean)
    .join('\n\n');

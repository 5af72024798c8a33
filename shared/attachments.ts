import { LIMITS } from './limits';
import type { Attachment, StoredFile } from './model/attachment';
import { Refusal } from './refusal';
import { bytes } from './text';
import { CONTROL_FOLDER } from './words';

export const ATTACHMENT_FOLDER = `${CONTROL_FOLDER}/attachments`;
export const SCREENSHOT_FOLDER = `${CONTROL_FOLDER}/screenshots`;

/** Each finishes the words "Sent with". */
export const SENT_WITH: Record<Attachment['sentWith'], string> = {
  spec: 'the spec',
  note: 'a note',
  feedback: 'feedback on the plan',
  review: 'a review',
};

const PICTURE_TYPES = new Map(
  Object.entries({
    png: 'png',
    jpg: 'jpeg',
    jpeg: 'jpeg',
    gif: 'gif',
    webp: 'webp',
    avif: 'avif',
    bmp: 'bmp',
    ico: 'x-icon',
    svg: 'svg+xml',
  }),
);

/** The media type of a picture that the window can show. Null for any other file. */
export function pictureType(name: string): string | null {
  const type = PICTURE_TYPES.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '');
  return type ? `image/${type}` : null;
}

/** Its place in a worktree. The name has nothing that a shell or a CLI's list of files would split at. */
export function attachmentPath({ id, name }: StoredFile): string {
  const plain = [...name.replace(/[^\p{L}\p{N}._-]+/gu, '-')].slice(-60).join('');
  return `${ATTACHMENT_FOLDER}/${id.slice(0, 6)}-${plain}`;
}

export function requireAttachable(name: string, size: number): void {
  if (size === 0) throw new Refusal(`${name} is empty, so it was not attached.`);
  if (size > LIMITS.attachmentBytes)
    throw new Refusal(`${name} is ${bytes(size)}. An attachment can be ${bytes(LIMITS.attachmentBytes)} at most.`);
}

import { useState } from 'react';
import { requireAttachable } from '@shared/attachments';
import type { StoredFile } from '@shared/model/attachment';
import { call } from './api';
import { attempt } from './attempt';
import { readStored, useStored, writeStored } from './stored';

const keyOf = (draftKey: string): string => `${draftKey}:files`;

const inBase64 = (file: File): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ''));
    reader.onerror = () =>
      reject(new Error(`${file.name} cannot be read. Only files can be attached, and no folders.`));
    reader.readAsDataURL(file);
  });

/** Copies a file into the data folder. */
async function upload(file: File): Promise<StoredFile> {
  requireAttachable(file.name, file.size);
  return call('attachment.add', { name: file.name, base64: await inBase64(file) });
}

/** What a request names files by. */
export const namesOf = (files: StoredFile[]): Omit<StoredFile, 'bytes'>[] =>
  files.map(({ id, name }) => ({ id, name }));

export const draftFiles = (draftKey: string): StoredFile[] => readStored(keyOf(draftKey), []);
export const clearDraftFiles = (draftKey: string): void => writeStored(keyOf(draftKey), null);

export interface Attaching {
  files: StoredFile[];
  /** Some are still on their way, and would be left behind. */
  isBusy: boolean;
  add(files: File[]): void;
  remove(file: StoredFile): void;
}

/** Uploads files one by one, so that one which is refused does not keep the others out. */
export function useUploads(take: (file: StoredFile) => unknown): Pick<Attaching, 'isBusy' | 'add'> {
  const [underWay, setUnderWay] = useState(0);
  async function addAll(files: File[]): Promise<void> {
    setUnderWay((count) => count + 1);
    for (const file of files) await attempt(() => upload(file).then(take));
    setUnderWay((count) => count - 1);
  }
  return { isBusy: underWay > 0, add: (files) => void addAll(files) };
}

/** The files that go with something that has not been sent yet. Like its text, they outlive the window. */
export function useDraftFiles(draftKey: string): Attaching {
  const [files, setFiles] = useStored<StoredFile[]>(keyOf(draftKey));
  const without = (file: StoredFile): StoredFile[] =>
    draftFiles(draftKey).filter(({ id, name }) => id !== file.id || name !== file.name);
  const uploads = useUploads((file) => setFiles([...without(file), file]));
  return { ...uploads, files: files ?? [], remove: (file) => setFiles(without(file)) };
}

/** The files of a paste. Cells or paragraphs come with a picture of themselves, but their text is what is meant. */
export const pastedFiles = (data: DataTransfer | null): File[] =>
  !data || (data.types.includes('text/html') && data.getData('text/plain') !== '') ? [] : [...data.files];

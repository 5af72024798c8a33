import { FileText, LoaderCircle, Paperclip, X } from 'lucide-react';
import { useRef, type ReactNode, type SyntheticEvent } from 'react';
import { pictureType, SENT_WITH } from '@shared/attachments';
import { LIMITS } from '@shared/limits';
import type { Attachment, StoredFile } from '@shared/model/attachment';
import { bytes } from '@shared/text';
import { pastedFiles, type Attaching } from '../state/draft-files';
import { Button, IconButton } from './Button';
import { StoredPicture } from './Picture';

/** Takes the files that are pasted or dropped anywhere in it, also in a dialog that it holds. */
export function FileZone({
  onFiles,
  children,
}: {
  onFiles: Attaching['add'] | undefined;
  children: ReactNode;
}): ReactNode {
  function take(event: SyntheticEvent, files: File[]): void {
    if (!onFiles || files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    onFiles(files);
  }
  return (
    <div
      className="contents"
      onPasteCapture={(event) => take(event, pastedFiles(event.clipboardData))}
      onDropCapture={(event) => take(event, [...event.dataTransfer.files])}
    >
      {children}
    </div>
  );
}

export function AttachButton({
  add,
  isBusy,
  isBare,
}: Pick<Attaching, 'add' | 'isBusy'> & { isBare?: boolean }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button
        small={!isBare}
        look="quiet"
        icon={isBusy ? LoaderCircle : Paperclip}
        aria-label="Attach files"
        title={`Attach files of up to ${bytes(LIMITS.attachmentBytes)}. You can also paste or drop them.`}
        onClick={() => input.current?.click()}
      >
        {!isBare && 'Attach files'}
      </Button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          add([...(target.files ?? [])]);
          target.value = '';
        }}
      />
    </>
  );
}

export function AttachedFiles({
  files,
  remove,
}: {
  files: (StoredFile & Partial<Attachment>)[];
  remove: Attaching['remove'];
}): ReactNode {
  if (files.length === 0) return null;
  return (
    <ul aria-label="Attachments" className="flex max-h-24 min-w-0 shrink-0 flex-wrap gap-1.5 overflow-y-auto">
      {files.map((file) => (
        <li
          key={file.id + file.name}
          className="bg-panel flex h-9 max-w-64 items-center gap-1.5 rounded-md border pr-0.5 pl-1 text-xs"
        >
          {pictureType(file.name) ? (
            <StoredPicture file={file} className="size-7 rounded-sm object-cover" />
          ) : (
            <FileText aria-hidden className="text-muted mx-1" />
          )}
          <span className="min-w-0 leading-4">
            <span className="block truncate" title={file.name}>
              {file.name}
            </span>
            <span className="text-muted block truncate text-[11px]">
              {bytes(file.bytes)}
              {file.sentWith && file.sentWith !== 'spec' && `, with ${SENT_WITH[file.sentWith]}`}
            </span>
          </span>
          <IconButton
            small
            label={`Remove ${file.name}`}
            icon={X}
            onClick={({ detail }) => detail < 2 && remove(file)}
          />
        </li>
      ))}
    </ul>
  );
}

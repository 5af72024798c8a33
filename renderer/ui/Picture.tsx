import { ImageOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { pictureType } from '@shared/attachments';
import type { StoredFile } from '@shared/model/attachment';
import { useRequest } from '../state/use-request';
import { Dialog } from './Dialog';

interface PictureProps {
  name: string;
  /** In base64. Undefined while it is being read, and null if it cannot be. */
  content: string | null | undefined;
  className: string;
}

/** A picture that opens at its full size. An `img` runs no script and loads nothing, also from an SVG. */
export function Picture({ name, content, className }: PictureProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [broken, setBroken] = useState<string>();
  if (content === undefined) return <span className={`bg-well block ${className}`} />;
  if (content === null || content === broken)
    return <ImageOff role="img" aria-label={`${name} cannot be shown`} className="text-muted m-1" />;

  const source = `data:${pictureType(name)};base64,${content}`;
  return (
    <>
      <button
        type="button"
        title={name}
        className="block shrink-0 cursor-zoom-in rounded-sm"
        onClick={() => setOpen(true)}
      >
        <img alt={name} src={source} draggable={false} className={className} onError={() => setBroken(content)} />
      </button>
      {isOpen && (
        <Dialog size="widest" title={name} onClose={() => setOpen(false)}>
          <img alt={name} src={source} tabIndex={0} className="m-auto max-w-full" />
        </Dialog>
      )}
    </>
  );
}

export function StoredPicture({ file, className }: { file: StoredFile; className: string }): ReactNode {
  const { data, error } = useRequest('attachment.read', { id: file.id });
  return <Picture name={file.name} content={error ? null : data} className={className} />;
}

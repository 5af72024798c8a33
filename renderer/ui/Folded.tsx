import type { ReactNode } from 'react';
import { Markdown } from './Markdown';

/** Markdown under a title, which opens and closes it. */
export const Folded = ({
  title,
  open,
  children,
}: {
  title: ReactNode;
  open?: boolean;
  children: string;
}): ReactNode => (
  <details open={open} className="rounded-lg border">
    <summary className="rounded-lg px-3 py-1.5 font-medium">{title}</summary>
    <div className="border-t p-3">
      <Markdown>{children}</Markdown>
    </div>
  </details>
);

import type { ReactNode } from 'react';

export const LineCounts = ({ added, removed }: { added: number; removed: number }): ReactNode => (
  <span className="shrink-0 font-normal tabular-nums">
    <span className="text-green">+{added.toLocaleString('en')}</span>{' '}
    <span className="text-red">−{removed.toLocaleString('en')}</span>
  </span>
);

import { diffLines } from 'diff';
import { useMemo, type ReactNode } from 'react';

const TIME_LIMIT_MS = 500;

export function PlanDiff({ before, after }: { before: string; after: string }): ReactNode {
  const parts = useMemo(
    () => diffLines(before, after, { timeout: TIME_LIMIT_MS, ignoreNewlineAtEof: true }),
    [before, after],
  );
  if (!parts) return <p className="text-muted">The two versions differ too much to compare.</p>;
  if (parts.every(({ added, removed }) => !added && !removed))
    return <p className="text-muted">This version is the same as the one before it.</p>;
  return (
    <div className="font-mono text-xs leading-5">
      {parts.map(({ value, added, removed }, index) => {
        const Part = added ? 'ins' : removed ? 'del' : 'div';
        const marked = value.trimEnd().replace(/^/gm, added ? '+ ' : removed ? '− ' : '  ');
        return (
          <Part
            key={index}
            className={`block px-2 whitespace-pre-wrap no-underline wrap-anywhere ${added ? 'bg-green/12' : removed ? 'bg-red/12' : 'text-muted'}`}
          >
            {marked}
          </Part>
        );
      })}
    </div>
  );
}

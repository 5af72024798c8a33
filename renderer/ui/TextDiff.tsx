import { diffLines } from 'diff';
import { useMemo, type ReactNode } from 'react';

const TIME_LIMIT_MS = 500;

const LOOKS = {
  added: { Part: 'ins', mark: '+ ', colour: 'bg-green/12' },
  removed: { Part: 'del', mark: '− ', colour: 'bg-red/12' },
  same: { Part: 'div', mark: '  ', colour: 'text-muted' },
} as const;

/** All of the new text, with what differs from the old one marked. */
export function TextDiff({ before, after }: { before: string; after: string }): ReactNode {
  const parts = useMemo(
    () => diffLines(before, after, { timeout: TIME_LIMIT_MS, ignoreNewlineAtEof: true }),
    [before, after],
  );
  const isSame = parts?.every(({ added, removed }) => !added && !removed);
  if (isSame) return <p className="text-muted">This version is the same as the one before it.</p>;
  return (
    <div className="font-mono text-xs leading-5">
      {!parts && (
        <p className="text-muted font-sans">The two versions differ too much to compare. This is the new one.</p>
      )}
      {(parts ?? [{ value: after, added: true, removed: false }]).map(({ value, added, removed }, index) => {
        const { Part, mark, colour } = LOOKS[added ? 'added' : removed ? 'removed' : 'same'];
        const marked = value.trimEnd().replace(/^/gm, mark);
        return (
          <Part key={index} className={`block px-2 whitespace-pre-wrap no-underline wrap-anywhere ${colour}`}>
            {marked}
          </Part>
        );
      })}
    </div>
  );
}

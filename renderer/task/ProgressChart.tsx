import type { ReactNode } from 'react';
import type { Run } from '@shared/model/run';
import { dollars } from '@shared/text';
import { progressAfterEach } from './progress';

function Line({
  label,
  values,
  top,
  topLabel,
  colour,
}: {
  label: string;
  values: number[];
  top: number;
  topLabel: string;
  colour: string;
}): ReactNode {
  const points = [0, ...values]
    .map((value, index) => `${(100 * index) / values.length},${100 - (100 * value) / top}`)
    .join(' ');
  return (
    <figure className="flex-1 rounded-lg border p-2.5">
      <figcaption className="label mb-2 flex justify-between">
        {label} <span className="tabular-nums">{topLabel}</span>
      </figcaption>
      <svg
        aria-hidden
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        className={`h-14 w-full overflow-visible ${colour}`}
      >
        <polygon points={`${points} 100,100`} fill="currentColor" opacity={0.1} />
        <polyline
          points={points}
          fill="none"
          stroke="currentColor"
          strokeWidth={1.5}
          strokeLinejoin="round"
          vectorEffect="non-scaling-stroke"
        />
      </svg>
    </figure>
  );
}

export function ProgressChart({ runs, doneNow }: { runs: Run[]; doneNow: number }): ReactNode {
  const points = progressAfterEach(runs, doneNow);
  const spent = runs.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0);
  const total = runs.reduce((most, { itemsTotal }) => Math.max(most, itemsTotal ?? 0), 0);
  if (points.length === 0) return null;
  return (
    <div className="flex gap-2 empty:hidden">
      {total > 0 && (
        <Line
          label="Items done"
          values={points.map(({ done }) => done)}
          top={total}
          topLabel={`${points.at(-1)?.done} of ${total}`}
          colour="text-blue"
        />
      )}
      {spent > 0 && (
        <Line
          label="Spent"
          values={points.map((point) => point.spent)}
          top={spent}
          topLabel={dollars(spent)}
          colour="text-purple"
        />
      )}
    </div>
  );
}

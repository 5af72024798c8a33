import type { ReactNode } from 'react';
import type { Run } from '@shared/model/run';
import { isIteration } from '@shared/steps';
import { dollars } from '@shared/text';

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

/** Items done and money spent, after each iteration. */
export function ProgressChart({ runs }: { runs: Run[] }): ReactNode {
  const points: { done: number; spent: number }[] = [];
  let [spent, total] = [0, 0];
  for (const run of runs) {
    spent += run.costUsd ?? 0;
    total = Math.max(total, run.itemsTotal ?? 0);
    if (isIteration(run.step) && run.itemsDone !== null) points.push({ done: run.itemsDone, spent });
  }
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

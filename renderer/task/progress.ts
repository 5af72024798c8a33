import type { Run } from '@shared/model/run';
import { isIteration } from '@shared/steps';

/** The items done and the money spent after each iteration. */
export function progressAfterEach(runs: Run[], doneNow: number): { done: number; spent: number }[] {
  const points: { done: number; spent: number; isForItem: boolean }[] = [];
  let spent = 0;
  for (const { step, itemId, itemsDone, costUsd } of runs) {
    spent += costUsd ?? 0;
    if (isIteration(step) && itemsDone !== null) points.push({ done: itemsDone, spent, isForItem: itemId !== null });
  }
  // A run's own item is done only after its check, so it shows in the next count.
  return points.map(({ isForItem, ...point }, index) =>
    isForItem ? { ...point, done: Math.max(point.done, points[index + 1]?.done ?? doneNow) } : point,
  );
}

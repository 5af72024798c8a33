import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Worktree } from '../git/worktree';
import type { JobContext } from '../state/services';
import { PLAN_PLACES } from '../workspace/control-files';

const POLL_MS = 500;

/**
 * Reports as soon as a plan exists, since most loop scripts go on planning until they are stopped.
 * Returns the function that ends the watch.
 */
export function watchForPlan({ tasks, task, job, log }: JobContext, worktree: Worktree): () => void {
  const hasText = (place: string): boolean => !!statSync(join(worktree.path, place), { throwIfNoEntry: false })?.size;
  const timer = setInterval(() => {
    if (!PLAN_PLACES.some(hasText)) return;
    clearInterval(timer);
    tasks
      .dispatch(task.id, { type: 'plan-drafted', jobId: job.id })
      .catch(log.catching('A draft plan was not reported'));
  }, POLL_MS);
  return () => clearInterval(timer);
}

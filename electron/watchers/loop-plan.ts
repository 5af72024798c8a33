import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ifRefused } from '@shared/refusal';
import { STEPS, type AgentStep } from '@shared/steps';
import type { Worktree } from '../git/worktree';
import type { JobContext } from '../state/services';
import { findPlan, PLAN_PLACES } from '../workspace/control-files';

const POLL_MS = 500;

/**
 * A loop script is one long run, and most go on until they are stopped. So this reports as soon as it has written a
 * plan, and each time that it changes the plan while it builds. Returns the function that ends the watch.
 */
export function watchLoopsPlan({ tasks, task, job, log }: JobContext<AgentStep>, worktree: Worktree): () => void {
  const stamps = (): string[] =>
    PLAN_PLACES.flatMap((place) => {
      const found = statSync(join(worktree.path, place), { throwIfNoEntry: false });
      return found?.size ? `${place} ${found.size} ${found.mtimeMs}` : [];
    });
  async function report(): Promise<unknown> {
    if (STEPS[job.step].output === 'plan') return tasks.dispatch(task.id, { type: 'plan-drafted', jobId: job.id });
    // One that cannot be read stops the task when the run ends.
    const plan = await findPlan(task, worktree, false).catch(ifRefused(null));
    return plan && tasks.dispatch(task.id, { type: 'plan-seen', jobId: job.id, plan });
  }
  let seen = '';
  const timer = setInterval(() => {
    const now = stamps().join();
    if (now && now !== seen) report().catch(log.catching("A loop's plan was not reported"));
    seen = now;
  }, POLL_MS);
  return () => clearInterval(timer);
}

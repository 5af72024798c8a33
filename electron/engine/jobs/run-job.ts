import { AGENT_STEPS, isOperationStep, type AgentStep, type AppStep, type Step } from '@shared/steps';
import type { Results } from '../../core/results';
import type { JobContext } from '../../state/services';
import { noteUsed } from '../../workspace/last-use';
import { withStackReady } from '../../workspace/setup';
import { existingWorktree } from '../../workspace/worktrees';
import { agentJob } from './agent';
import { checkJob } from './check';
import { cleanUpJob } from './clean-up';
import { mergeJob } from './merge';
import { mergeItemJob } from './merge-item';
import { pullRequestJob } from './pull-request';
import { pushJob } from './push';
import { rewindJob } from './rewind';
import { setAsideJob } from './set-aside';
import { takeOverJob } from './take-over';
import { updateJob } from './update';
import { updateBaseJob } from './update-base';

type JobRunner<S extends Step> = (context: JobContext<S>) => Promise<Results[S]>;

const APP_JOBS: { [S in AppStep]: JobRunner<S> } = {
  check: checkJob,
  'merge-item': mergeItemJob,
  'set-aside': setAsideJob,
  push: pushJob,
  merge: mergeJob,
  'pull-request': pullRequestJob,
  update: updateJob,
  rewind: rewindJob,
  'take-over': takeOverJob,
  'update-base': updateBaseJob,
  'clean-up': cleanUpJob,
};

const JOBS: { [S in Step]: JobRunner<S> } = {
  ...(Object.fromEntries(AGENT_STEPS.map((step) => [step, agentJob])) as Record<AgentStep, typeof agentJob>),
  ...APP_JOBS,
};

export async function runJob<S extends Step>(step: S, given: JobContext<S>): Promise<Results[S]> {
  await given.previews.makeWay(given);
  const context = isOperationStep(step) ? given : await withStackReady(given);
  const result = await JOBS[step](context);
  const { isolated, itemId } = context.job;
  const worktree = existingWorktree(context, isolated ? itemId : null);
  if (worktree) await noteUsed(context, worktree).catch(context.log.catching('A worktree was not marked as used'));
  return result;
}

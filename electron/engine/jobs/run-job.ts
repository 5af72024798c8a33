import { isAgentStep, type AppStep } from '@shared/words';
import type { JobResult } from '../../core/types';
import type { JobContext } from '../../state/services';
import { agentJob } from './agent';
import { checkJob } from './check';
import { rewindJob, updateJob } from './history';
import { landJob, setAsideJob } from './item';
import { mergeJob } from './merge';
import { publishJob, pullRequestJob } from './publish';

const APP_JOBS: Record<AppStep, (context: JobContext) => Promise<JobResult>> = {
  check: checkJob,
  land: landJob,
  'set-aside': setAsideJob,
  publish: publishJob,
  merge: mergeJob,
  'pull-request': pullRequestJob,
  update: updateJob,
  rewind: rewindJob,
};

export function runJob(context: JobContext): Promise<JobResult> {
  const { step } = context.job;
  return isAgentStep(step) ? agentJob(context, step) : APP_JOBS[step](context);
}

import type { PullRequest } from '@shared/model/task';
import type { Observation } from '../core/events';
import { pullRequestState } from '../forge/github';
import type { TaskContext } from '../state/services';

/** The state of the task's pull request. One that was merged stays so, and is not asked about again. */
export async function seePullRequest(
  { task, project }: TaskContext,
  { url, state: known }: PullRequest,
  tip: string | undefined,
): Promise<Observation> {
  const state = known === 'merged' ? known : await pullRequestState(project.path, url);
  return { type: 'pull-request-seen', lastJobId: task.queue.lastJobId, state, tip: tip ?? null };
}

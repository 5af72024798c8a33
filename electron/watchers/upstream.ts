import { noticeOf } from '../core/notices';
import { branchRef, isAncestor } from '../git/refs';
import { remoteTip } from '../git/remote';
import { remoteFor } from '../git/repository';
import { supervisionOf, type TaskContext } from '../state/services';
import { tell, withdraw } from '../state/notices';

const ASK_LIMIT_MS = 10_000;

/** Says on the card if the remote has commits that the base lacks. Nothing is fetched. */
export async function lookAtUpstream(context: TaskContext): Promise<void> {
  const repo = context.project.path;
  const { base } = context.settings;
  const remote = await remoteFor(repo, base);
  const commit =
    remote && (await remoteTip(repo, remote, base, { ...supervisionOf(context), timeLimitMs: ASK_LIMIT_MS }));
  if (!commit || (await isAncestor(repo, commit, branchRef(base)))) return;
  const message = `${base} is behind ${remote}/${base}, so this work began without the latest commits.`;
  await tell(context, { kind: 'base-behind', message, commit });
}

/** Takes that back once the base has caught up. */
export async function lookAtCatchingUp(context: TaskContext): Promise<void> {
  const commit = noticeOf(context.task, 'base-behind')?.commit;
  if (commit && (await isAncestor(context.project.path, commit, branchRef(context.settings.base))))
    await withdraw(context, 'base-behind');
}

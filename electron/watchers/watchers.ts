import { existsSync } from 'node:fs';
import { MINUTE } from '@shared/settings';
import { requireWorkspace, type Task } from '@shared/task';
import { pullRequestState } from '../forge/github';
import { fastForward, previewMerge } from '../git/merge';
import { branchRef, isAncestor, mergeBase, ownRef, resolveRef } from '../git/refs';
import { fetchBranch } from '../git/remote';
import { remoteFor } from '../git/repository';
import { git, linesOf } from '../git/run';
import { Queues } from '../support/queues';
import { cleanUp, isLanded } from '../workspace/remove';
import { taskContext, type Services, type TaskContext } from '../state/services';

const INTERVAL_MS = MINUTE;

type Tips = Map<string, string>;

async function tipsOf(repo: string): Promise<Tips> {
  const lines = linesOf(await git(repo, ['for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads']));
  return new Map(lines.map((line) => line.split(' ') as [string, string]));
}

/** Watches for what happens outside the app to work that waits: conflicts, merges by hand, and pull requests. */
export class Lookout {
  /** For each task, the tips of its branch and base when it was last examined. */
  private readonly examined = new Map<string, string>();
  private readonly turns = new Queues();
  private timer: NodeJS.Timeout | undefined;
  private isStopped = false;

  constructor(private readonly services: Services) {}

  start(): void {
    this.timer = setInterval(() => void this.lookAtAll(), INTERVAL_MS);
  }

  stop(): Promise<void> {
    this.isStopped = true;
    clearInterval(this.timer);
    return this.turns.drained();
  }

  /** Every task that waits in Review or on a pull request, and every task that another waits for. */
  async lookAtAll(): Promise<void> {
    if (this.isStopped) return;
    const { tasks } = this.services;
    const waiting = (await tasks.store.notable()).filter(
      (card) => card.column === 'review' || card.pullRequest || card.conflicts,
    );
    const [since, tips] = [Date.now(), new Map<string, Promise<Tips>>()];
    for (const id of new Set([...waiting.map((card) => card.id), ...tasks.active.flatMap(({ after }) => after)])) {
      await this.lookAt(id, { online: true, since, tips });
      await new Promise(setImmediate);
    }
  }

  /** It never fails: a repository that is away is reported by the next job that needs it. */
  lookAt(id: string, { online = false, since = 0, tips = new Map<string, Promise<Tips>>() } = {}): Promise<void> {
    return this.turns.run(id, async () => {
      if (this.isStopped) return;
      try {
        const context = taskContext(this.services, await this.services.tasks.get(id));
        const { task, project } = context;
        if (!task.workspace || task.landing || task.deletedAt || task.jobs.length > 0 || !existsSync(project.path))
          return;
        if (
          online &&
          task.pullRequest &&
          task.pullRequest.state !== 'closed' &&
          (await this.followPullRequest(context))
        )
          return;
        // A task that has changed since the tips were read may have moved its branch too.
        if (!tips.has(project.id) || task.changedAt >= since) tips.set(project.id, tipsOf(project.path));
        await this.examine(context, (await tips.get(project.id)) ?? new Map());
      } catch (error) {
        this.services.log.write(`Task ${id} could not be examined`, error);
      }
    });
  }

  private async examine(context: TaskContext, tips: Tips): Promise<void> {
    const { task, project, tasks } = context;
    const { base, branch } = requireWorkspace(task);
    const baseTip = tips.get(branchRef(base));
    const landedWork = task.problem ? await resolveRef(project.path, ownRef(task.id, 'landed-work')) : null;
    const work = tips.get(branchRef(branch)) ?? landedWork;
    const state = `${baseTip} ${work} ${task.stage}`;
    if (!baseTip || !work || this.examined.get(task.id) === state) return;
    this.examined.set(task.id, state);

    if (task.verified && task.evidence?.commit !== work)
      await tasks.dispatch(task.id, { type: 'observed', fields: { verified: false } });
    const hasWork = work === landedWork || (task.stage === 'finished' && task.evidence !== null);
    if (hasWork && (await isLanded(context, work))) return this.land(context, work);
    const { conflicts } = await previewMerge(project.path, baseTip, work);
    if (conflicts.join() !== task.conflicts.join())
      await tasks.dispatch(task.id, { type: 'observed', fields: { conflicts } });
  }

  private async land(context: TaskContext, work: string): Promise<void> {
    const { task, project, runs, tasks } = context;
    const forkPoint = await mergeBase(project.path, branchRef(requireWorkspace(task).base), work);
    // After a true merge the fork point is the work itself, so the first run's commit has to stand in.
    const from = forkPoint === work ? ((await runs.ofTasks([task.id]))[0]?.startCommit ?? work) : forkPoint;
    context.task = await tasks.dispatch(task.id, { type: 'landed', landing: { from, to: work } });
    if (context.task.landing) await cleanUp(context, work);
  }

  /** Returns whether the pull request has been merged. The local base then follows, if it can without disturbing anything. */
  private async followPullRequest(context: TaskContext): Promise<boolean> {
    const { task, project, tasks } = context;
    const { url, head, state: known } = task.pullRequest as NonNullable<Task['pullRequest']>;
    const state = known === 'merged' ? known : await pullRequestState(project.path, url);
    if (state !== known)
      await tasks.dispatch(task.id, { type: 'observed', fields: { pullRequest: { url, head, state } } });
    if (state !== 'merged') return false;
    const { base, branch } = requireWorkspace(task);
    const work = await resolveRef(project.path, branchRef(branch));
    if (work !== null && work !== head) {
      const problem = 'The pull request was merged without the latest commits. Merge them, or open another.';
      if (state !== known) await tasks.dispatch(task.id, { type: 'observed', fields: { problem } });
      return false;
    }
    if (task.column !== 'done') await tasks.dispatch(task.id, { type: 'landed', landing: null });
    const upstream = ownRef(task.id, 'upstream');
    if (!(await resolveRef(project.path, upstream)))
      await fetchBranch(project.path, (await remoteFor(project.path, base)) ?? 'origin', base, upstream);
    await fastForward(project.path, base, upstream).catch(() => undefined);
    if (await isAncestor(project.path, upstream, branchRef(base))) await this.land(context, head);
    return true;
  }
}

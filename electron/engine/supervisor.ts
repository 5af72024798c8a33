import { Refusal } from '@shared/refusal';
import { agentFor } from '@shared/settings';
import type { Job, Task } from '@shared/task';
import { isAgentStep } from '@shared/words';
import { endTree, Survivors } from '../runners/tree';
import { newSecret } from '../support/ids';
import { isSameHold } from '../core/facts';
import { schedule, type Candidate, type Occupant } from '../core/schedule';
import type { JobResult } from '../core/types';
import { stopFor } from '../support/errors';
import { runJob } from './jobs/run-job';
import { Superseded, taskContext, type Services } from '../state/services';

/** Timers stand still while the machine sleeps, so a long wait is taken in short steps against the clock. */
const LONGEST_TIMER_MS = 30_000;

export interface Execution extends Occupant {
  token: string;
  abort: AbortController;
  wrapUp: AbortController;
  done: Promise<void>;
}

/** Makes the processes match the tasks' jobs: it ends those that are no longer wanted and starts those that are. */
export class Supervisor {
  private readonly executions = new Set<Execution>();
  private pass: Promise<void> = Promise.resolve();
  private isPassQueued = false;
  private isStopped = true;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly services: Services,
    private readonly onJobEnded: (task: Task, job: Job) => void,
  ) {}

  start(): void {
    this.isStopped = false;
    this.reschedule();
  }

  /** Starts nothing more. */
  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  taskChanged(task: Task): void {
    for (const execution of this.executions) {
      if (execution.taskId !== task.id) continue;
      const job = task.jobs.find(({ id }) => id === execution.job.id);
      if (!job) execution.abort.abort(new Superseded(task.column));
      else if (job.wrapUp) execution.wrapUp.abort();
    }
    this.reschedule();
  }

  reschedule(): void {
    if (this.isPassQueued) return;
    this.isPassQueued = true;
    this.pass = this.pass
      .then(() => this.schedule())
      .catch((error: unknown) => this.services.log.write('Scheduling failed', error));
  }

  /** The job that a run token belongs to, while that job is still wanted. */
  jobOf(token: string): Execution | undefined {
    return [...this.executions].find((execution) => execution.token === token && !execution.abort.signal.aborted);
  }

  /** Resolves once the scheduler has had its say on all that has happened so far. */
  scheduled(): Promise<void> {
    return this.pass;
  }

  /** Resolves once superseded processes are dead and the scheduler has had its say: for one task, or for all. */
  async settled(taskId?: string): Promise<void> {
    const ending = [...this.executions].filter(
      (each) => each.abort.signal.aborted && (taskId ?? each.taskId) === each.taskId,
    );
    await Promise.all(ending.map(({ done }) => done));
    await this.pass;
  }

  private async candidate(task: Task): Promise<Candidate> {
    const { tasks, accounts } = this.services;
    const settings = tasks.settingsOf(task);
    const dependencies = await Promise.all(task.after.map((id) => tasks.get(id)));
    // A card that was marked done without ever running has nothing to merge.
    const awaited = dependencies.filter((other) => !other.landing && (other.column !== 'done' || other.workspace));
    const lost = awaited.find((other) => other.deletedAt !== null || (other.column === 'done' && !other.pullRequest));
    if (lost && task.hold?.kind === 'dependency') {
      const message = `It waits for "${lost.title}", which was ${lost.deletedAt ? 'deleted' : 'marked done'} without being merged. Merge that, or stop waiting for it in the Spec tab, then retry.`;
      await tasks.dispatch(task.id, { type: 'stopped', stop: { reason: 'blocked', message } });
    }
    return {
      task,
      concurrency: settings.concurrency,
      dependenciesMerged: awaited.length === 0,
      heldUntil: ({ step }) =>
        isAgentStep(step) && !task.ownLoop ? accounts.heldUntil(agentFor(settings, step).agent) : 0,
    };
  }

  private async schedule(): Promise<void> {
    this.isPassQueued = false;
    const { tasks } = this.services;
    const candidates = this.isStopped ? [] : await Promise.all(tasks.active.map((task) => this.candidate(task)));
    if (this.isStopped) return;
    const { launch, holds } = schedule(candidates, [...this.executions], Date.now());
    const launched = launch.map((occupant) => this.launch(occupant));
    const changed = candidates.flatMap(({ task }) => {
      const hold = holds.get(task.id);
      const isNew = hold && !isSameHold(hold, task.hold);
      return isNew ? [tasks.dispatch(task.id, { type: 'held', hold })] : [];
    });

    clearTimeout(this.timer);
    const next = Math.min(...[...holds.values()].map(({ until }) => until ?? Infinity));
    if (next < Infinity)
      this.timer = setTimeout(() => this.reschedule(), Math.min(LONGEST_TIMER_MS, next - Date.now() + 1));
    await Promise.all([...launched, ...changed]);
  }

  private launch(occupant: Occupant): Promise<unknown> {
    const launched = this.services.tasks.dispatch(occupant.taskId, { type: 'launched', jobId: occupant.job.id });
    const execution: Execution = {
      ...occupant,
      token: newSecret(),
      abort: new AbortController(),
      wrapUp: new AbortController(),
      done: launched
        .then((task) => this.execute(execution, task))
        .catch((error: unknown) =>
          this.services.log.write(`A job of task ${occupant.taskId} could not be ended`, error),
        )
        .finally(() => {
          this.executions.delete(execution);
          this.reschedule();
        }),
    };
    this.executions.add(execution);
    return launched;
  }

  private async execute({ job: { id }, token, abort, wrapUp }: Execution, task: Task): Promise<void> {
    const job = task.jobs.find((each) => each.id === id);
    if (!job) return;
    let survivors: Survivors | undefined;
    const context = { ...taskContext(this.services, task), job, token, signal: abort.signal, wrapUp: wrapUp.signal };
    const result = await runJob(context).catch((error: unknown): JobResult => {
      if (error instanceof Survivors) survivors = error;
      if (!(error instanceof Refusal) && !abort.signal.aborted)
        this.services.log.write(`The ${job.step} step of task ${task.id} failed`, error);
      return { kind: 'halted', stop: stopFor(error) };
    });
    this.onJobEnded(await this.services.tasks.dispatch(task.id, { type: 'job-ended', jobId: id, result }), job);
    // The worktree stays occupied for as long as any of its processes lives.
    while (survivors && !this.isStopped) {
      survivors = await endTree(survivors.tree).then(
        () => undefined,
        () => survivors,
      );
    }
  }
}

import { rm } from 'node:fs/promises';
import type { Project } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { MINUTE } from '@shared/settings';
import { wantsMachine } from '../core/spare';
import type { Services } from '../state/services';
import { Queues } from '../support/queues';
import { settingsKey, spareRecords } from './record';
import { noteSetting } from './standing';
import { retireAll, tend } from './tend';

/** One card that ends often sets the next one going, and settings are changed several at a time. */
const QUIET_MS = 1500;

/** All of a project that work on its spare depends on. */
function termsOf(project: Project | undefined): string {
  if (!project) return '';
  const { settings } = project;
  return JSON.stringify([settingsKey({ project, settings }), settings.spareWorktree, settings.base]);
}

/** Decides when spare worktrees are looked after: one at a time, and only for as long as no job wants the machine. */
export class SpareKeeper {
  private readonly rounds = new Queues();
  private round = new AbortController();
  private tending: Project | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isStopped = true;
  private announced = '[]';
  /** Projects that wait to be removed, ahead of which no set-up may begin. */
  private removals = 0;

  constructor(private readonly services: Services) {}

  /** The id of the project whose spare is being worked on. */
  get preparing(): string | undefined {
    return this.tending?.id;
  }

  start(): void {
    this.isStopped = false;
    this.projectsChanged();
  }

  /** Resolves once set-up's processes are dead. What was half made is removed after the next start. */
  stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.timer);
    this.round.abort();
    return this.rounds.drained();
  }

  /** A round begins only while no task wants the machine, so the others need not be asked again. */
  taskChanged(task: Task): void {
    if (wantsMachine(task)) this.round.abort();
    this.wakeIn(QUIET_MS);
  }

  projectsChanged(): void {
    const { services, tending } = this;
    if (this.isStopped) return;
    const { all } = services.projects;
    if (tending && termsOf(tending) !== termsOf(all.find(({ id }) => id === tending.id))) this.round.abort();
    for (const { id, settings } of all)
      noteSetting(services, id, settings.spareWorktree).catch(services.log.catching('A setting was not noted'));
    this.wakeIn(QUIET_MS);
  }

  /** Removes a project, after its spare, which needs to know where the repository is. */
  removeProject({ id }: Project, tasks: Task[]): Promise<void> {
    const { services } = this;
    this.round.abort();
    this.removals++;
    return this.rounds.run('round', async () => {
      this.removals--;
      await retireAll(services, id, new AbortController().signal);
      await services.projects.remove(id);
      await noteSetting(services, id, false);
      for (const task of tasks) await rm(services.home.takenSpare(task.id), { force: true });
    });
  }

  /** Only a change is announced, since Storage then measures every worktree. */
  private announce(): void {
    const records = JSON.stringify(spareRecords(this.services.home));
    if (records !== this.announced) this.services.emit({ type: 'spares' });
    this.announced = records;
  }

  private wakeIn(ms: number): void {
    clearTimeout(this.timer);
    if (this.isStopped) return;
    const wake = (): void => {
      // Nothing tells of a base that moves or a copied file that is edited.
      this.wakeIn(MINUTE);
      const round = this.rounds.runOnceMore('round', () => this.tendAll());
      round.catch(this.services.log.catching('The spare worktrees could not be listed'));
    };
    this.timer = setTimeout(wake, ms);
  }

  private async tendAll(): Promise<void> {
    const { services } = this;
    const { home, projects, tasks, log } = services;
    if (this.isStopped || this.removals > 0 || tasks.isAnyActive(wantsMachine)) return;
    this.round = new AbortController();
    const { signal } = this.round;
    const wanting = projects.all.filter(({ settings }) => settings.spareWorktree);
    for (const id of new Set(
      [...spareRecords(home).map(({ project }) => project), ...wanting].map((each) => each.id),
    )) {
      if (signal.aborted) return;
      this.tending = projects.all.find((project) => project.id === id);
      try {
        await (this.tending ? tend(services, this.tending, signal) : retireAll(services, id, signal));
      } catch (error) {
        if (!signal.aborted) log.write('A spare worktree could not be looked after', error);
      }
      this.tending = undefined;
      this.announce();
    }
  }
}

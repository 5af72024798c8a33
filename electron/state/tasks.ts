import { existsSync } from 'node:fs';
import { toCard, type Card } from '@shared/card';
import { messageOf, Refusal } from '@shared/refusal';
import type { Settings } from '@shared/settings';
import { settingsOf, type Task } from '@shared/task';
import type { TaskChange, TaskStore } from '../db/task-store';
import { dayOf, fingerprint } from '../support/ids';
import { Queues } from '../support/queues';
import { decide, type TaskEvent } from '../core/decide';
import { mirrorsOf } from '../core/mirrors';
import { workflowOf } from '../core/workflows/registry';
import type { Context } from '../core/types';
import { stopFor } from '../support/errors';
import { loopScript } from '../agents/loop-folder';
import type { Projects } from './projects';

const mirrorId = (rootId: string, itemId: string): string => fingerprint(`${rootId}/${itemId}`).slice(0, 12);

const mirrors = (root: Task): Task[] => mirrorsOf(root, (itemId) => mirrorId(root.id, itemId));

/** The one owner of tasks' state. Each event waits its turn, is decided, is committed, and only then is announced. */
export class Tasks {
  /** Tasks that have jobs, and any whose latest state could not be written. */
  private readonly held = new Map<string, Task>();
  /** For each of the latter, the state that the database still has. */
  private readonly unsaved = new Map<string, Task>();
  private readonly queues = new Queues();

  constructor(
    readonly store: TaskStore,
    private readonly projects: Projects,
    private readonly onChange: (task: Task, card: Card) => void,
  ) {}

  get active(): Task[] {
    return [...this.held.values()].filter(({ jobs }) => jobs.length > 0);
  }

  async get(id: string): Promise<Task> {
    const task = this.held.get(id) ?? (await this.store.get(id));
    if (!task) throw new Refusal(`There is no task "${id}".`);
    return task;
  }

  /** A task that was read from the database, or its later state if that could not be written. */
  latest(stored: Task): Task {
    return this.held.get(stored.id) ?? stored;
  }

  async notable(): Promise<Card[]> {
    return this.corrected(await this.store.notable());
  }

  async cardsJson(projectId: string, deleted: boolean): Promise<string> {
    const json = await this.store.cardsJson(projectId, deleted);
    return this.unsaved.size === 0 ? json : JSON.stringify(this.corrected(JSON.parse(json)));
  }

  settingsOf(task: Task): Settings {
    return settingsOf(task, this.projects.get(task.projectId).settings);
  }

  async add(tasks: Task[]): Promise<void> {
    const changes = tasks.map((task) => this.change(task));
    await this.store.save(changes);
    for (const { task, card } of changes) this.onChange(task, card);
  }

  dispatch(id: string, event: TaskEvent): Promise<Task> {
    return this.queues.run(id, async () => {
      const before = await this.get(id);
      const context = this.contextFor(before);
      const decided = decide(before, event, context);
      if (decided === before) {
        if (before.jobs.length > 0) this.held.set(id, before);
        return before;
      }
      const stored = this.unsaved.get(id) ?? before;
      let changes = this.changesOf(stored, decided);
      let task = decided;
      try {
        await this.store.save(changes);
        this.unsaved.delete(id);
      } catch (error) {
        if (before.jobs.length === 0) throw new Refusal(`The change could not be saved: ${messageOf(error)}`);
        // Nothing may start that is not on record, but ending what runs must never depend on a write.
        task = decide(decided, { type: 'stopped', stop: stopFor(error) }, context);
        changes = this.changesOf(stored, task);
        this.unsaved.set(id, stored);
      }
      if (task.jobs.length > 0 || this.unsaved.has(id)) this.held.set(id, task);
      else this.held.delete(id);
      for (const change of changes) this.onChange(change.task, change.card);
      return task;
    });
  }

  drained(): Promise<void> {
    return this.queues.drained();
  }

  private corrected(stored: Card[]): Card[] {
    return stored.map((card) => {
      const task = this.unsaved.has(card.id) && this.held.get(card.id);
      return task ? this.change(task).card : card;
    });
  }

  private contextFor(task: Task): Context {
    const now = Date.now();
    const project = this.projects.get(task.projectId);
    const hasOwnLoop = existsSync(loopScript(project));
    return { now, today: dayOf(now), projectSettings: project.settings, settings: this.settingsOf(task), hasOwnLoop };
  }

  private change(task: Task, hasNewPlan = false): TaskChange {
    const position =
      task.mirror || task.stage === 'idle' ? null : workflowOf(task).position?.(task, this.settingsOf(task));
    return { task, card: toCard(task, position?.worker ?? null), hasNewPlan };
  }

  private changesOf(before: Task, task: Task): TaskChange[] {
    const old = new Set(mirrors(before).map((mirror) => JSON.stringify(mirror)));
    const changed = mirrors(task).filter((mirror) => !old.has(JSON.stringify(mirror)));
    return [
      this.change(task, task.plan?.version !== before.plan?.version),
      ...changed.map((mirror) => this.change(mirror)),
    ];
  }
}

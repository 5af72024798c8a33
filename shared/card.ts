import { isComplete } from './item';
import { STOPS } from './stops';
import { isActive, type Task } from './task';
import type { Step, Worker } from './words';

type Shown = 'id' | 'projectId' | 'title' | 'workflow' | 'order' | 'changedAt' | 'column' | 'ralphStatus' | 'activity';

/** What the board shows of a task. Absent means none, which keeps a board of ten thousand cards small. */
export interface Card extends Pick<Task, Shown> {
  stop?: NonNullable<Task['stop']>;
  hold?: NonNullable<Task['hold']>;
  estimate?: NonNullable<Task['estimate']>;
  priority?: NonNullable<Task['priority']>;
  pullRequest?: NonNullable<Task['pullRequest']>;
  problem?: string;
  progress?: string;
  parentId?: string;
  rootId?: string;
  step?: Step;
  worker?: Worker;
  iteration?: number;
  items?: [done: number, total: number];
  costUsd?: number;
  after?: string[];
  /** How many items wait for a person to read them. */
  documents?: number;
  conflicts?: number;
  warnings?: number;
  hasPlan?: true;
  planDrafted?: true;
  verified?: true;
  merged?: true;
  pausing?: true;
  deleted?: true;
}

const flag = (value: unknown): true | undefined => (value ? true : undefined);

export function toCard(task: Task, worker: Worker | null): Card {
  const { id, projectId, title, workflow, order, changedAt, column, ralphStatus, activity } = task;
  return {
    ...{ id, projectId, title, workflow, order, changedAt, column, ralphStatus, activity },
    stop: task.stop ?? undefined,
    hold: task.hold ?? undefined,
    estimate: task.estimate ?? undefined,
    priority: task.priority ?? undefined,
    pullRequest: task.pullRequest ?? undefined,
    problem: task.problem ?? undefined,
    progress: task.progress ?? undefined,
    parentId: task.parentId ?? undefined,
    rootId: task.mirror?.rootId,
    step: task.jobs[0]?.step,
    worker: worker ?? undefined,
    iteration: task.counters.iteration || undefined,
    items: task.items.length > 0 ? [task.items.filter(isComplete).length, task.items.length] : undefined,
    costUsd: task.usage.costUsd ?? undefined,
    after: task.after.length > 0 ? task.after : undefined,
    documents: task.items.filter(({ status }) => status === 'needs_human_review').length || undefined,
    conflicts: task.conflicts.length || undefined,
    warnings: task.evidence?.warnings.length || undefined,
    hasPlan: flag(task.plan),
    planDrafted: flag(task.planDrafted),
    verified: flag(task.verified),
    merged: flag(task.landing),
    pausing: flag(task.pauseRequested),
    deleted: flag(task.deletedAt),
  };
}

export type Need = 'plan' | 'question' | 'stop' | 'review';

/** What a card wants from a person, if anything. */
export function needOf(card: Card): Need | null {
  if (card.rootId || card.deleted || card.column === 'done' || card.column === 'backlog' || isActive(card)) return null;
  if (card.stop) return STOPS[card.stop.reason].rest === 'gate' ? 'question' : 'stop';
  if (card.ralphStatus === 'awaitingapproval') return 'plan';
  return card.ralphStatus === 'completed' ? 'review' : null;
}

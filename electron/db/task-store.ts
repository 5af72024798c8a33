import { sql, type Kysely } from 'kysely';
import { needOf, type Card } from '@shared/card';
import { isActive, type Task } from '@shared/task';
import type { PlanVersion } from '@shared/views';
import type { Schema } from './schema';

export interface TaskChange {
  task: Task;
  card: Card;
  /** Its plan is a version that has not been stored yet. */
  hasNewPlan: boolean;
}

const toTask = ({ data }: { data: string }): Task => JSON.parse(data);
const toCard = ({ card }: { card: string }): Card => JSON.parse(card);

function toRow({ task, card }: TaskChange): Schema['tasks'] {
  const isWatched =
    !task.mirror &&
    (isActive(task) || (task.pullRequest !== null && task.pullRequest.state !== 'closed' && !task.landing));
  return {
    id: task.id,
    project_id: task.projectId,
    deleted: Number(task.deletedAt !== null),
    notable: Number(task.deletedAt === null && (isWatched || needOf(card) !== null)),
    changed_at: task.changedAt,
    issue_url: task.issue?.url ?? null,
    card: JSON.stringify(card),
    data: JSON.stringify(task),
  };
}

export class TaskStore {
  constructor(private readonly db: Kysely<Schema>) {}

  /** All of the changes, or none. */
  save(changes: TaskChange[]): Promise<void> {
    return this.db.transaction().execute(async (db) => {
      for (const change of changes) {
        const { id, ...row } = toRow(change);
        await db
          .insertInto('tasks')
          .values({ id, ...row })
          .onConflict((on) => on.column('id').doUpdateSet(row))
          .execute();
        const { plan } = change.task;
        if (!plan || !change.hasNewPlan) continue;
        const data = JSON.stringify({ ...plan, createdAt: Date.now() } satisfies PlanVersion);
        await db.insertInto('plans').values({ task_id: id, version: plan.version, data }).orReplace().execute();
      }
    });
  }

  async get(id: string): Promise<Task | undefined> {
    const row = await this.db.selectFrom('tasks').select('data').where('id', '=', id).executeTakeFirst();
    return row && toTask(row);
  }

  /** Up to two, which is enough to tell a unique prefix from an ambiguous one. */
  async idsStartingWith(prefix: string): Promise<string[]> {
    const query = this.db
      .selectFrom('tasks')
      .select('id')
      .where('id', '>=', prefix)
      .where('id', '<', `${prefix}\uffff`);
    return (await query.limit(2).execute()).map(({ id }) => id);
  }

  /** In pages, with a turn for the event loop between them, so that a large board never stalls the app. */
  async *pages(filter: { projectId?: string; deleted?: boolean }): AsyncGenerator<Task[]> {
    for (let last = 0; ; await new Promise(setImmediate)) {
      let query = this.db
        .selectFrom('tasks')
        .select(['data', sql<number>`rowid`.as('row')])
        .where(sql`rowid`, '>', last);
      // The plus keeps SQLite from sorting the whole project, by way of its index, for every page.
      if (filter.projectId) query = query.where(sql`+project_id`, '=', filter.projectId);
      if (filter.deleted !== undefined) query = query.where('deleted', '=', Number(filter.deleted));
      const rows = await query
        .orderBy(sql`rowid`)
        .limit(200)
        .execute();
      if (rows.length === 0) return;
      last = rows.at(-1)?.row ?? last;
      yield rows.map(toTask);
    }
  }

  async all(
    filter: { projectId?: string; deleted?: boolean },
    keep: (task: Task) => unknown = () => true,
  ): Promise<Task[]> {
    const tasks: Task[] = [];
    for await (const page of this.pages(filter)) tasks.push(...page.filter(keep));
    return tasks;
  }

  async notable(): Promise<Card[]> {
    return (await this.db.selectFrom('tasks').select('card').where('notable', '=', sql.lit(1)).execute()).map(toCard);
  }

  /** The JSON text of a project's cards, joined by SQLite so that nothing is parsed on the way. */
  async cardsJson(projectId: string, deleted: boolean): Promise<string> {
    const row = await this.db
      .selectFrom('tasks')
      .select(sql<string | null>`group_concat(card)`.as('cards'))
      .where('project_id', '=', projectId)
      .where('deleted', '=', Number(deleted))
      .executeTakeFirst();
    return `[${row?.cards ?? ''}]`;
  }

  async changedSince(time: number): Promise<Card[]> {
    const query = this.db.selectFrom('tasks').select('card').where('changed_at', '>', time).where('deleted', '=', 0);
    return (await query.orderBy('changed_at', 'desc').limit(500).execute()).map(toCard);
  }

  async issueUrls(projectId: string): Promise<Set<string | null>> {
    const query = this.db.selectFrom('tasks').select('issue_url').where('project_id', '=', projectId);
    return new Set((await query.where('issue_url', 'is not', null).execute()).map((row) => row.issue_url));
  }

  async plans(taskId: string): Promise<PlanVersion[]> {
    const rows = await this.db
      .selectFrom('plans')
      .select('data')
      .where('task_id', '=', taskId)
      .orderBy('version')
      .execute();
    return rows.map(({ data }) => JSON.parse(data));
  }
}

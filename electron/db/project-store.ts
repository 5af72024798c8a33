import { sql, type Kysely } from 'kysely';
import { DEFAULT_SETTINGS, type Project } from '@shared/settings';
import type { Schema } from './schema';

/** Projects, what is known of their checks, and the app's own few values. */
export class ProjectStore {
  constructor(private readonly db: Kysely<Schema>) {}

  async all(): Promise<Project[]> {
    const rows = await this.db
      .selectFrom('projects')
      .select('data')
      .orderBy(sql`rowid`)
      .execute();
    return rows
      .map(({ data }): Project => JSON.parse(data))
      .map((project) => ({ ...project, settings: { ...DEFAULT_SETTINGS, ...project.settings } }));
  }

  async save(project: Project): Promise<void> {
    const row = { path: project.path, data: JSON.stringify(project) };
    await this.db
      .insertInto('projects')
      .values({ id: project.id, ...row })
      .onConflict((on) => on.column('id').doUpdateSet(row))
      .execute();
  }

  async remove(id: string): Promise<void> {
    await this.db.deleteFrom('projects').where('id', '=', id).execute();
  }

  async checkResult(projectId: string, key: string): Promise<boolean | undefined> {
    const query = this.db.selectFrom('check_results').select('passed').where('project_id', '=', projectId);
    const row = await query.where('key', '=', key).executeTakeFirst();
    return row && row.passed === 1;
  }

  async saveCheckResult(projectId: string, key: string, passed: boolean): Promise<void> {
    await this.db
      .insertInto('check_results')
      .values({ project_id: projectId, key, passed: Number(passed) })
      .orReplace()
      .execute();
  }

  async value<T>(key: string, defaults: T): Promise<T> {
    const row = await this.db.selectFrom('app_values').select('data').where('key', '=', key).executeTakeFirst();
    return { ...defaults, ...(row && JSON.parse(row.data)) };
  }

  async saveValue(key: string, value: object): Promise<void> {
    await this.db
      .insertInto('app_values')
      .values({ key, data: JSON.stringify(value) })
      .orReplace()
      .execute();
  }
}

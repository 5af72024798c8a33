import { sql, type Kysely } from 'kysely';
import { z } from 'zod';
import { projectSchema, settingsSchema, type Project } from '@shared/model/settings';
import { DEFAULT_SETTINGS } from '@shared/settings';
import { parseStored } from './parse';
import type { Schema } from './schema';

/** A setting that is newer than the project has its default. */
const storedProject = projectSchema.extend({
  settings: settingsSchema.partial().transform((settings) => ({ ...DEFAULT_SETTINGS, ...settings })),
});

/** Projects, what is known of their checks, and the app's own few values. */
export class ProjectStore {
  constructor(private readonly db: Kysely<Schema>) {}

  async all(): Promise<Project[]> {
    const rows = await this.db
      .selectFrom('projects')
      .select('data')
      .orderBy(sql`rowid`)
      .execute();
    return rows.map(({ data }) => parseStored(storedProject, data, 'A project'));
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

  /** Null if none has been saved. */
  async value<T>(key: string, schema: z.ZodType<T>): Promise<T | null> {
    const row = await this.db.selectFrom('app_values').select('data').where('key', '=', key).executeTakeFirst();
    return row ? parseStored(schema.nullable(), row.data, `The value "${key}"`) : null;
  }

  async saveValue(key: string, value: unknown): Promise<void> {
    await this.db
      .insertInto('app_values')
      .values({ key, data: JSON.stringify(value) })
      .orReplace()
      .execute();
  }
}

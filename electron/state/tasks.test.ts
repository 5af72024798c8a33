import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_SETTINGS } from '@shared/settings';
import { flow, item, task } from '../core/testing/fixtures';
import { openDatabase } from '../db/open';
import { ProjectStore } from '../db/project-store';
import { TaskStore } from '../db/task-store';
import { Tasks } from './tasks';

test('a damaged task says what is wrong with it, and is left out of lists with its parts', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'rb-tasks-'));
  const { db, close } = await openDatabase(join(folder, 'test.db'));
  onTestFinished(() => close().then(() => rmSync(folder, { recursive: true })));
  const project = { id: 'p', name: 'p', path: folder, settings: DEFAULT_SETTINGS, trusted: [], sample: false };
  await new ProjectStore(db).save(project);
  const surroundings = {
    projects: { get: () => project },
    accounts: { subscriptions: [] },
    dailySpend: { limit: null },
  };
  const tasks = new Tasks(new TaskStore(db, { write() {} }), surroundings, () => {});
  const listed = async () => (await Array.fromAsync(tasks.views({}))).flat().map(({ title }) => title);

  const split = task({ id: 'split', brief: { title: 'Split' }, flow: flow('pipeline', { items: [item('a')] }) });
  await tasks.add([split, task()]);
  expect(await listed()).toEqual(['Split', 'Item a', 'A task']);

  await sql`update tasks set data = json_set(data, '$.phase.name', 'nonsense') where id = 'split'`.execute(db);
  expect(await listed()).toEqual(['A task']);
  await expect(tasks.get('split')).rejects.toThrow(/Task split is damaged[^]*phase/);
});

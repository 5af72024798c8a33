import { mkdtempSync, openSync, readdirSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { MIGRATIONS } from './migrations';
import { openDatabase, tryLock } from './open';

let folder, path;
beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'rb-db-'));
  path = join(folder, 'test.db');
  const { db, close } = await openDatabase(path);
  await db.insertInto('app_values').values({ key: 'kept', data: '1' }).execute();
  await close();
});
afterEach(() => rmSync(folder, { recursive: true }));

const addTable = (db) => sql`create table later (x)`.execute(db);
async function query(file, statement, migrations) {
  const { db, close } = await openDatabase(file, migrations);
  return (await sql.raw(statement).execute(db).finally(close)).rows;
}

test('it is in WAL mode', async () => {
  expect(await query(path, 'pragma journal_mode')).toEqual([{ journal_mode: 'wal' }]);
});

test('a migration is preceded by a backup that the older version can open', async () => {
  expect(await query(path, 'select * from later', [...MIGRATIONS, addTable])).toEqual([]);
  const [backup] = readdirSync(join(folder, 'backups'));
  expect(await query(join(folder, 'backups', backup), 'select key from app_values')).toEqual([{ key: 'kept' }]);
});

test('a migration that fails leaves nothing behind', async () => {
  await expect(
    openDatabase(path, [...MIGRATIONS, addTable, () => Promise.reject(new Error('Halfway'))]),
  ).rejects.toThrow('Halfway');
  expect(await query(path, `select name from sqlite_master where name = 'later'`)).toEqual([]);
});

test('a newer database is refused untouched', async () => {
  await query(path, 'select 1', [...MIGRATIONS, addTable]);
  const before = readFileSync(path);
  await expect(openDatabase(path)).rejects.toThrow('made by a newer Ralphboard');
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('damage in the middle of the file is found', async () => {
  writeSync(openSync(path, 'r+'), Buffer.alloc(8192, 0xff), 0, 8192, 8192);
  await expect(openDatabase(path)).rejects.toThrow('is damaged');
});

test('the lock has one holder at a time', () => {
  const lock = tryLock(join(folder, 'lock'));
  expect(tryLock(join(folder, 'lock'))).toBeNull();
  lock.release();
  const next = tryLock(join(folder, 'lock'));
  expect(next).not.toBeNull();
  next.release();
});

// Fills a data folder by copying its real cards and runs. Run on Electron's Node: seed.cjs DATABASE CARDS RUNS
const Sqlite = require('better-sqlite3');

/** @typedef {Record<string, unknown>} Row */

const [path, ...counts] = process.argv.slice(2);
const [cards, runs] = counts.map(Number);
if (!path || !cards || !runs) throw new Error('Usage: seed.cjs DATABASE CARDS RUNS');
const db = new Sqlite(path);

/** @param {string} query */
const rowsOf = (query) => /** @type {Row[]} */ (db.prepare(query).all());

const [finishedTask, newTask] = rowsOf('select * from tasks limit 2');
const [run] = rowsOf('select * from runs limit 1');
if (!finishedTask || !newTask || !run) throw new Error('There must be two tasks and a run to copy.');

/**
 * @param {string} table
 * @param {Row} row
 */
const insert = (table, row) =>
  db.prepare(`insert into ${table} values (${Object.keys(row).map((key) => `@${key}`)})`).run(row);

/**
 * @param {unknown} json A column that holds a JSON object.
 * @param {Row} fields
 */
const withFields = (json, fields) => JSON.stringify({ ...JSON.parse(String(json)), ...fields });

/** @param {number} n */
const idOf = (n) => n.toString(16).padStart(12, '0');

/** @param {string} table */
const total = (table) => Number(db.prepare(`select count(*) from ${table}`).pluck().get());

db.transaction(() => {
  for (let n = total('tasks'); n < cards; n++) {
    // Seven in ten are done, one in a hundred waits in Review, and the rest are in Backlog.
    const isFinished = n % 10 < 7;
    const model = isFinished ? finishedTask : newTask;
    const column = !isFinished ? 'backlog' : n % 100 === 0 ? 'review' : 'done';
    const [place, title] = [{ id: idOf(n), order: n }, `Make part ${n} of the product a little better`];
    const { brief, phase } = JSON.parse(String(model.data));
    const data = {
      ...place,
      brief: { ...brief, title },
      phase: column === 'done' ? { name: 'done', wasFinished: true } : phase,
    };
    insert('tasks', {
      ...model,
      id: idOf(n),
      notable: Number(column === 'review'),
      card: withFields(model.card, { ...place, title, column }),
      data: withFields(model.data, data),
    });
  }
  for (let n = total('runs'); n < runs; n++) {
    const [id, taskId, endedAt] = [idOf(n), idOf(2 + (n % (cards - 2))), Date.now() - n * 300_000];
    const day = new Date(endedAt).toISOString().slice(0, 10);
    insert('runs', {
      ...run,
      id,
      task_id: taskId,
      ended_at: endedAt,
      day,
      cost: 0.1,
      data: withFields(run.data, { id, taskId }),
    });
  }
})();
db.close();

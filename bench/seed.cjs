// Fills a data folder by copying its real cards and runs. Run on Electron's Node: seed.cjs DATABASE CARDS RUNS
const Sqlite = require('better-sqlite3');

const [path, cards, runs] = process.argv.slice(2);
const db = new Sqlite(path);
const [tasks, run] = [db.prepare('select * from tasks limit 2').all(), db.prepare('select * from runs').get()];
const insert = (table, row) =>
  db.prepare(`insert into ${table} values (${Object.keys(row).map((key) => `@${key}`)})`).run(row);
const idOf = (n) => n.toString(16).padStart(12, '0');
const total = (table) => db.prepare(`select count(*) from ${table}`).pluck().get();

db.transaction(() => {
  for (let n = total('tasks'); n < Number(cards); n++) {
    // Seven in ten are done, one in a hundred waits in Review, and the rest are in Backlog.
    const isFinished = n % 10 < 7;
    const model = tasks[isFinished ? 0 : 1];
    const column = !isFinished ? 'backlog' : n % 100 === 0 ? 'review' : 'done';
    const fields = { id: idOf(n), title: `Make part ${n} of the product a little better`, order: n, column };
    const copy = (json) => JSON.stringify({ ...JSON.parse(json), ...fields });
    insert('tasks', {
      ...model,
      id: idOf(n),
      notable: Number(column === 'review'),
      card: copy(model.card),
      data: copy(model.data),
    });
  }
  for (let n = total('runs'); n < Number(runs); n++) {
    const [id, taskId, endedAt] = [idOf(n), idOf(2 + (n % (cards - 2))), Date.now() - n * 300_000];
    const day = new Date(endedAt).toISOString().slice(0, 10);
    insert('runs', {
      ...run,
      id,
      task_id: taskId,
      ended_at: endedAt,
      day,
      cost: 0.1,
      data: JSON.stringify({ ...JSON.parse(run.data), id, taskId }),
    });
  }
})();
db.close();

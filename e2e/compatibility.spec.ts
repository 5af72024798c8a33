import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findElectron } from '../scripts/lib/find-electron.cjs';
import { expect, root, test, type Board } from './support/board';

const FIXTURES = join(import.meta.dirname, 'fixtures');
const PLACE = '/@place@';

/** A data folder names the places of its repository and worktrees, so moving it means rewriting those. */
function relocate(board: Board, from: string, to: string) {
  const script = `const [path, from, to] = process.argv.slice(1), db = new (require('better-sqlite3'))(path);
    for (const [table, column] of [['projects', 'path'], ['projects', 'data'], ['tasks', 'data']]) db.prepare('update ' + table + ' set ' + column + ' = replace(' + column + ', ?, ?)').run(from, to);
    db.exec('vacuum'); db.close();`;
  execFileSync(findElectron(), ['-e', script, join(board.home, 'ralphboard.db'), from, to], {
    cwd: root,
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
  const worktrees = join(board.repo, '.git', 'worktrees');
  for (const name of readdirSync(worktrees)) {
    for (const file of [
      join(worktrees, name, 'gitdir'),
      join(worktrees, name, 'ralphboard.config'),
      join(board.home, 'worktrees', name, '.git'),
    ]) {
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll(from, to));
    }
  }
}

async function everything(board: Board) {
  const tasks = [...(await board.ok('task', 'list')), ...(await board.ok('task', 'list', '--trash'))];
  const details = [];
  for (const { id, planVersion } of tasks)
    details.push({ logs: await board.ok('logs', id, '--raw'), plan: planVersion && (await board.ok('plan', id)) });
  return { projects: await board.ok('project', 'list'), preferences: await board.ok('settings'), tasks, details };
}

const agent = (a) => {
  a.say(`Output of ${a.step}`);
  if (a.prompt.includes('Spec of Asks') && a.iteration === 1) return a.say('<question>Which?</question>');
  if (a.step === 'split')
    return a.answer({ tasks: ['x', 'y'].map((id) => ({ id, title: `Part ${id}`, spec: id, estimate: 'S' })) });
  if (a.step === 'review') return a.verdict('APPROVED');
  if (['plan', 'build', 'implement'].includes(a.step)) a.work();
  if (a.step === 'build' && a.item) a.done();
};

for (const format of existsSync(FIXTURES) ? readdirSync(FIXTURES) : []) {
  test(`a data folder of ${format} opens whole, and its work can be finished`, async ({ board }) => {
    rmSync(board.repo, { recursive: true });
    execFileSync('tar', ['-xzf', join(FIXTURES, format, 'folder.tar.gz'), '--no-same-owner', '-C', board.scratch]);
    relocate(board, PLACE, board.scratch);
    const expected = JSON.parse(
      readFileSync(join(FIXTURES, format, 'expected.json'), 'utf8').replaceAll(PLACE, board.scratch),
    );
    expect(await everything(board)).toMatchObject(expected);

    board.agent(agent);
    const ids = Object.fromEntries(expected.tasks.map(({ title, id }) => [title, id]));
    for (const [command, title] of [
      ['approve', 'At the gate'],
      ['approve', 'Split'],
      ['resume', 'Asks'],
      ['resume', 'A PRD'],
      ['task restore', 'Deleted'],
    ]) {
      expect((await board.after(command, ids[title])).verified, title).toBe(true);
    }
    expect((await board.ok('merge', ids['In review'])).merged).toBe(true);
  });
}

// To keep a new format: RALPHBOARD_NEW_FIXTURE=format-2 npm test e2e compatibility
const name = process.env.RALPHBOARD_NEW_FIXTURE;
if (name) {
  test(`makes the fixture ${name}`, async ({ board }) => {
    expect(existsSync(join(FIXTURES, name)), 'A released fixture is never replaced').toBe(false);
    await board.project(agent, '--check', 'true', '--budget', '7');
    await board.ok('settings', '--daily-budget', '40');
    board.commit({ 'prd.json': '{"name":"A PRD","tasks":[{"id":"1","description":"One","status":"pending"}]}' });
    await board.ok('merge', (await board.quick('Merged')).id);
    await board.ok('task', 'delete', (await board.quick('Deleted')).id, '--yes');
    await board.add(
      'Waits',
      '--after',
      (await board.wait(await board.startBuilding('In review'))).id,
      '--priority',
      'P1',
    );
    await board.after('replan', (await board.after('start', await board.add('At the gate'))).id, '--feedback', 'Again');
    await board.quick('Asks');
    await board.after('start', await board.add('Split', '--workflow', 'pipeline', '--estimate', 'M'));
    await board.after('start', (await board.ok('import', 'prd.json', '--signoff', 'architecture')).id);
    const expected = JSON.stringify(await everything(board), null, 1).replaceAll(board.scratch, PLACE);
    await board.ok('quit');

    relocate(board, board.scratch, PLACE);
    const kept = ['my répo', 'data/ralphboard.db', 'data/logs', 'data/worktrees'];
    execFileSync('tar', ['-czf', 'folder.tar.gz', '--exclude=*.sample', ...kept], { cwd: board.scratch });
    mkdirSync(join(FIXTURES, name), { recursive: true });
    cpSync(join(board.scratch, 'folder.tar.gz'), join(FIXTURES, name, 'folder.tar.gz'));
    writeFileSync(join(FIXTURES, name, 'expected.json'), `${expected}\n`);
  });
}

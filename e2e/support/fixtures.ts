import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findElectron } from '../../scripts/lib/find-electron.cjs';
import { root, type Board } from './board';

export const FIXTURES = join(root, 'e2e', 'fixtures');

/** Stands in a fixture for the folder that it was made in. */
export const PLACE = '/@place@';

/** A data folder names the places of its repository and worktrees, so moving it means rewriting those. */
export function relocate(board: Board, from: string, to: string) {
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
    ].filter(existsSync)) {
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll(from, to));
    }
  }
}

/** All that the command line shows of a data folder. */
export async function everything(board: Board) {
  const tasks = [...(await board.ok('task', 'list')), ...(await board.ok('task', 'list', '--trash'))];
  const details = [];
  for (const { id, planVersion } of tasks)
    details.push({ logs: await board.ok('logs', id, '--raw'), plan: planVersion && (await board.ok('plan', id)) });
  return { projects: await board.ok('project', 'list'), preferences: await board.ok('settings'), tasks, details };
}

/** Plays every card of the fixtures, by its title. Once `data` is true, it gets on with the work. */
const agent = (a) => {
  const isOn = (title) => !a.data && a.prompt.includes(title);
  a.say(`Output of ${a.step}`);
  if (isOn('Spec of Asks') || isOn('these files conflict')) return a.say('<question>Which?</question>');
  if ((isOn('Spec of Mid-build') && a.step === 'build' && a.iteration === 2) || isOn('Side by side')) {
    a.write(`unsaved-${a.item ?? 'work'}.txt`);
    return a.hang(a.item ?? 'mid-build');
  }
  if (isOn('Spec of Retried')) return a.write(`${a.iteration}.txt`);
  if (a.prompt.includes('Spec of Mid-conflict')) a.write('README.md', a.data ? 'Resolved\n' : 'Theirs\n');
  if (a.step === 'split')
    return a.answer({ tasks: ['x', 'y'].map((id) => ({ id, title: `Part ${id}`, spec: id, estimate: 'S' })) });
  if (a.step === 'review' || a.step === 'plan-review') return a.verdict('APPROVED');
  if (['plan', 'build', 'implement'].includes(a.step)) a.work();
  if (a.step === 'build' && a.item) a.done();
};

/** Installs that agent, and a `claude` that costs a dollar a run. Returns the agent's command. */
export function installAgents(board: Board, { finishes }: { finishes: boolean }) {
  const result = (fields) => `echo '${JSON.stringify({ type: 'result', total_cost_usd: 1, ...fields })}'`;
  const denial = { tool_name: 'Bash', tool_input: { command: 'perl -v' } };
  const work = finishes
    ? `touch done.txt; ${result({ result: '<promise>COMPLETE</promise>' })}`
    : `grep -q Denied && ${result({ permission_denials: [denial] })} && exit; touch $RALPHBOARD_ITERATION.txt; ${result({})}`;
  board.write({ claude: `#!/bin/sh\n[ "$1" = auth ] && exit\n${work}\n` }, join(board.scratch, 'bin'));
  return board.agent(agent, finishes);
}

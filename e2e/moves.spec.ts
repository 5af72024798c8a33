import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, stepsOf, test, type Board } from './support/board';

/** A task whose first build iteration hangs with unfinished work. Every later run does its step at once. */
async function activeBuild(board: Board, ...settings: string[]) {
  await board.project(
    (a) => {
      if (a.step === 'research') return a.say('Findings');
      if (a.step === 'review') return a.verdict('NEEDS_ITERATION', 'Half of it is missing');
      if (a.step !== 'build' || a.iteration > 1) return a.work();
      a.write('unfinished.txt');
      a.write('.claude/ralph-loop.local.md', '---\nactive: true\n---\nGo on');
      return a.hang();
    },
    ...settings,
  );
  const id = await board.startBuilding();
  await board.reached();
  return id;
}

const move = (board: Board, id: string, column: string, ...flags: string[]) =>
  board.after('task move', id, column, ...flags);

test('guarantee 1: a respawn turns the loop off, runs once, and Resume turns it on', async ({ board }) => {
  const id = await activeBuild(board);
  expect((await board.show(id)).looping).toBe(true);
  const task = await move(board, id, 'review');

  expect(task).toMatchObject({
    code: 1,
    column: 'review',
    activity: 'paused',
    looping: false,
    stop: { reason: 'loop-off' },
  });
  expect(stepsOf(task)).toEqual(['plan', 'build', 'review']);
  expect(board.files(task.runs[1].checkpoint)).toContain('unfinished.txt');
  expect(existsSync(join(task.worktree, '.claude/ralph-loop.local.md'))).toBe(false);
  expect(board.read(join(task.worktree, '.claude/ralph-loop.local.md.off'))).toContain('active: false');

  expect((await board.after('resume', id)).ralphStatus).toBe('completed');
  expect(board.calls('build')[1].prompt).toContain('Half of it is missing');
});

test('guarantee 2: the column is on record before the process starts', async ({ board }) => {
  await board.project((a) => a.raise('seen', a.board('task', 'show', a.task, '--json').stdout));
  await move(board, await board.add(), 'research');
  expect(JSON.parse(board.read(board.flag('seen'))).runs).toMatchObject([
    { step: 'research', spawnedColumn: 'research', exitCode: null },
  ]);
});

test('guarantee 3: a move from the command line asks before it kills, and keeps the fields true', async ({ board }) => {
  const id = await activeBuild(board);
  expect(await board.refused('task', 'move', id, 'done')).toContain('Say how to finish');
  await board.ok('task', 'move', id, 'building');
  expect(await board.show(id)).toMatchObject({ activity: 'running', looping: true, runs: [{}, { endedAt: null }] });

  expect(await move(board, id, 'plan-review')).toMatchObject({
    code: 3,
    ralphStatus: 'awaitingapproval',
    activity: 'idle',
    looping: false,
  });
  expect(board.runProcesses()).toEqual([]);
  expect(await board.refused('task', 'move', id, 'building')).toContain('has to be approved');
  expect((await move(board, id, 'building', '--yes')).ralphStatus).toBe('completed');
  expect(await move(board, id, 'done', '--yes')).toMatchObject({ code: 0, column: 'done', merged: false });
});

test('guarantee 4: a run is reconciled against its column at spawn, and says who moved the card', async ({ board }) => {
  const id = await activeBuild(board, '--check', 'test -f good');
  const replanned = await move(board, id, 'planning');
  expect(replanned.runs[1]).toMatchObject({
    spawnedColumn: 'building',
    outcome: 'stopped',
    summary: null,
    movedTo: 'planning',
    movedBy: 'person',
  });
  expect(replanned.runs[2]).toMatchObject({ step: 'plan', movedTo: null, movedBy: null });
  expect((await board.ok('plan', id)).approvedVersion).toBeNull();

  board.agent((a) => {
    a.tick();
    if (a.iteration === 3) a.write('good');
    a.board('task', 'move', a.task, 'done');
    process.exit(1);
  });
  const task = await board.after('approve', id);
  expect(task).toMatchObject({ column: 'review', verified: true, merged: false });
  expect(task.runs.filter(({ step }) => step === 'build').slice(1)).toMatchObject([
    { movedBy: 'agent' },
    { movedBy: 'agent' },
  ]);
});

test('guarantee 5: a burst of moves leaves one agent, for the last column', async ({ board }) => {
  await board.project((a) => a.hang(a.step));
  const id = await board.add();
  await board.ok('start', id);
  await board.reached('plan');
  await Promise.all(['research', 'review', 'research', 'review'].map((column) => board.ok('task', 'move', id, column)));
  board.lower('plan');
  await Promise.all([1, 2, 3].map(() => board.ok('task', 'move', id, 'planning')));
  await board.reached('plan');

  const { runs } = await board.show(id);
  expect(runs.filter(({ endedAt }) => endedAt === null)).toMatchObject([{ step: 'plan', spawnedColumn: 'planning' }]);
  expect(runs.filter(({ step }) => step === 'plan')).toHaveLength(2);
});

test('an idle card: each column does what it says', async ({ board }) => {
  await board.project(
    (a) => (a.step === 'research' ? a.say('It lives in lib/') : a.work()),
    '--check',
    `test ! -f "${board.flag('broken')}"`,
  );
  const id = await board.add();
  expect(await board.refused('task', 'move', id, 'plan-review')).toContain('needs a plan');
  expect(await board.refused('task', 'move', id, 'building')).toContain('has no plan');
  expect(await move(board, id, 'research')).toMatchObject({
    code: 3,
    column: 'research',
    ralphStatus: 'none',
    activity: 'paused',
  });

  board.raise('broken');
  expect(await move(board, id, 'review')).toMatchObject({
    code: 1,
    column: 'review',
    ralphStatus: 'failed',
    activity: 'idle',
  });
  board.lower('broken');
  expect(await move(board, id, 'building', '--yes')).toMatchObject({ ralphStatus: 'completed', verified: true });
  expect(board.calls('build')[0].prompt).toContain('It lives in lib/');
  expect(await move(board, id, 'backlog')).toMatchObject({ code: 0, ralphStatus: 'none' });
});

test('an agent cannot approve, merge, change settings or touch another card, and a stale run can do nothing', async ({
  board,
}) => {
  await board.project();
  const other = await board.add('Other');
  board.agent((a) => {
    a.work();
    const attempts = [
      ['approve', a.task],
      ['merge', a.task, '--yes'],
      ['project', 'set', '--check', ''],
      ['task', 'edit', a.task, '--max-iterations=99'],
      ['task', 'move', a.data, 'planning'],
      ['cancel', a.data],
      ['quit'],
    ];
    a.raise(
      'codes',
      JSON.stringify(
        [...attempts, ['task', 'list'], ['task', 'move', a.task, 'building']].map((args) => a.board(...args).status),
      ),
    );
  }, other);
  const task = await board.after('start', await board.add());

  expect(JSON.parse(board.read(board.flag('codes')))).toEqual([1, 1, 1, 1, 1, 1, 1, 0, 0]);
  expect([task.ralphStatus, stepsOf(task)]).toEqual(['awaitingapproval', ['plan']]);
  const stale = await board.run(['task', 'move', task.id, 'backlog'], { RALPHBOARD_RUN_TOKEN: board.calls()[0].token });
  expect(stale).toMatchObject({ code: 1, stderr: expect.stringContaining('superseded') });
});

test('an active card dropped on Building is asked about first, then built for one iteration', async ({ board }) => {
  await board.project((a) => (a.step === 'plan' ? a.hang() : a.write(`${a.iteration}.txt`)));
  const id = await board.add();
  await board.ok('start', id);
  await board.reached();
  expect(await board.refused('task', 'move', id, 'building')).toContain('has no plan');
  expect((await board.show(id)).runs).toMatchObject([{ endedAt: null }]);
  const task = await move(board, id, 'building', '--yes');
  expect([task.column, task.stop.reason, stepsOf(task)]).toEqual(['building', 'loop-off', ['plan', 'build']]);
});

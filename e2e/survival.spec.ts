import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { findElectron } from '../scripts/lib/find-electron.cjs';
import { expect, isAlive, isSoak, root, seeded, test, type Board } from './support/board';
import { mountSmallDisk } from './support/namespace';

/** An agent that leaves every kind of stubborn descendant, each of which writes its pid to a flag. */
function litter(board: Board, ending: string) {
  const child = (name: string, first = '') =>
    `sh -c '${first} echo $$ > "$0.new"; mv "$0.new" "$0"; exec sleep 1000' "${board.flag(name)}"`;
  const script = [
    `setsid ${child('setsid')} &`,
    `(${child('forked')} &)`,
    `${child('deaf', 'trap "" TERM HUP INT;')} &`,
    `(setsid env -i ${child('daemon')} >/dev/null 2>&1 &)`,
    ...STUBBORN.map((name) => `until [ -f "${board.flag(name)}" ]; do sleep 0.02; done`),
    `echo work > work.txt; touch "${board.flag('hanging')}"`,
    ending,
  ];
  return board.ok('project', 'add', '--agent-command', script.join('\n'));
}
const STUBBORN = ['setsid', 'forked', 'deaf', 'daemon'];
const survivors = (board: Board) => STUBBORN.filter((name) => isAlive(Number(board.read(board.flag(name)))));

test('no descendant outlives a run that succeeds, though they hold its output open', async ({ board }) => {
  await litter(board, 'echo "<promise>COMPLETE</promise>"');
  expect((await board.quick()).ralphStatus).toBe('completed');
  expect(survivors(board)).toEqual([]);
});

for (const ending of [['cancel'], ['task', 'delete', '--yes']]) {
  test(`no descendant outlives ${ending.join(' ')}`, async ({ board }) => {
    await litter(board, 'sleep 1000');
    const id = await board.startQuick();
    await board.reached();
    expect(survivors(board)).toEqual(STUBBORN);
    await board.ok(...ending, id);
    expect(survivors(board)).toEqual([]);
  });
}

test('after kill -9 the agent stops within 5 s, and the next start saves its work', async ({ board }) => {
  await litter(board, 'trap "" HUP; sleep 1000');
  const id = await board.startQuick();
  await board.reached();
  await board.crash();
  await expect
    .poll(() => [...survivors(board), ...board.runProcesses()], { timeout: 5000, intervals: [50] })
    .toEqual([]);

  const task = await board.wait(id);
  expect(task).toMatchObject({
    code: 1,
    column: 'building',
    ralphStatus: 'building',
    activity: 'paused',
    stop: { reason: 'interrupted' },
  });
  expect(board.files(task.runs[0].checkpoint)).toContain('work.txt');
  await board.ok('project', 'set', '--agent-command', board.agent());
  expect(board.files((await board.after('resume', id)).branch)).toContain('work.txt');
});

test('a recorded pid that now belongs to another process is left alone', async ({ board }) => {
  const bystander = spawn('sleep', ['1000']);
  mkdirSync(join(board.home, 'processes', 'old'), { recursive: true });
  writeFileSync(join(board.home, 'processes', 'old', 'abc'), `${bystander.pid}\nanother-boot:1`);
  await board.ok('status');
  expect([isAlive(bystander.pid), readdirSync(join(board.home, 'processes'))]).toEqual([true, []]);
  bystander.kill();
});

test('the board is the same after a quit and after a crash, and work can resume by itself', async ({ board }) => {
  await board.project((a) => (a.prompt.includes('Slow') && !a.isRaised('hanging') ? a.hang() : a.work()));
  await board.quick('In review');
  await board.after('start', await board.add('At the gate'));
  const before = await board.ok('task', 'list');
  await board.ok('quit');
  expect(await board.ok('quit')).toEqual({ stopped: false });
  expect(await board.ok('task', 'list')).toEqual(before);
  await board.crash();
  expect(await board.ok('task', 'list')).toEqual(before);

  await board.ok('settings', '--auto-resume');
  const id = await board.startQuick('Slow');
  await board.reached();
  await board.ok('quit');
  expect(board.runProcesses()).toEqual([]);
  expect((await board.wait(id)).ralphStatus).toBe('completed');
});

test('commands that race to start an owner all reach the same one', async ({ board }) => {
  const statuses = await Promise.all([1, 2, 3, 4].map(() => board.ok('status')));
  expect(new Set(statuses.map(({ pid }) => pid)).size).toBe(1);
});

test('a host that has lost that race does not stay to take over after a quit', async ({ board }) => {
  const slowStart = `if (process.argv[1].endsWith('host.cjs')) {
    require('fs').writeFileSync(${JSON.stringify(board.flag('pid'))}, String(process.pid));
    require('fs').writeFileSync(${JSON.stringify(board.flag('hanging'))}, '');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
  }`;
  board.write({ 'slow-start.cjs': slowStart }, board.scratch);
  board.env.NODE_OPTIONS = `--require "${join(board.scratch, 'slow-start.cjs')}"`;
  const slow = board.ok('status');
  await board.reached();
  delete board.env.NODE_OPTIONS;
  const { pid } = await board.ok('status');
  expect((await slow).pid).toBe(pid);
  await expect.poll(() => isAlive(Number(board.read(board.flag('pid')))), { timeout: 10_000 }).toBe(false);
});

test('time asleep is not silence', async ({ board }) => {
  await board.project((a) => (a.raise('hanging'), a.until('go').then(a.work)), '--idle-timeout', '4s');
  const { pid } = await board.ok('status');
  const id = await board.startQuick();
  await board.reached();
  process.kill(pid, 'SIGSTOP');
  // This is the machine's sleep itself, not a wait for something.
  await delay(4500);
  process.kill(pid, 'SIGCONT');
  await board.show(id);
  board.raise('go');
  expect((await board.wait(id)).runs).toMatchObject([{ outcome: 'succeeded' }]);
});

test('a deleted worktree is made again from the last checkpoint', async ({ board }) => {
  await board.project(async (a) => {
    if (a.step === 'build' && a.iteration === 2) return (a.raise('hanging'), a.until('go'));
    a.work();
  });
  const id = await board.startBuilding();
  await board.reached();
  rmSync((await board.show(id)).worktree, { recursive: true });
  board.raise('go');
  expect(await board.wait(id)).toMatchObject({ activity: 'paused', stop: { reason: 'worktree-missing' } });
  const task = await board.after('resume', id);
  expect(board.files(task.branch)).toEqual(expect.arrayContaining([`${id}-1.txt`, `${id}-3.txt`]));
  expect(task.ralphStatus).toBe('completed');
});

test('a moved repository is reported, and can be pointed to', async ({ board }) => {
  await board.project();
  const id = await board.add();
  await board.after('start', id);
  const [old, moved] = [board.repo, join(board.scratch, 'moved')];
  renameSync(old, moved);
  expect(await board.after('approve', id)).toMatchObject({
    activity: 'paused',
    stop: { reason: 'repository-missing' },
  });
  expect((await board.run(['doctor'])).code).toBe(1);
  await board.ok('project', 'set', '--project', old, '--path', moved);
  expect((await board.after('resume', id)).ralphStatus).toBe('completed');
});

test('a full disk pauses the task, and Resume carries on', async ({ board }) => {
  // The agent makes its own log a link to the device that is always full, and the next write to it fails.
  board.write(
    {
      claude: `#!/bin/sh\n[ "$1" = auth ] && exit\nfor log in "$RALPHBOARD_HOME"/logs/*/*.log; do ln -sf /dev/full "$log"; done; echo trouble >&2\n`,
    },
    join(board.scratch, 'bin'),
  );
  await board.ok('project', 'add', '--agent', 'claude');
  const task = await board.quick();
  expect(task).toMatchObject({ code: 1, activity: 'paused', stop: { reason: 'disk-full' } });
  await board.ok('project', 'set', '--agent-command', board.agent());
  expect((await board.after('resume', task.id)).ralphStatus).toBe('completed');
});

test('on a file system that really fills up, every view says so and no work is lost', async ({ board }) => {
  const disk = await mountSmallDisk(board.home);
  const { command } = board;
  board.command = [...disk.enter(board.repo), ...command];
  try {
    await board.project((a) => {
      if (a.iteration > 1) return a.work();
      a.write('before.txt');
      a.sh('cat /dev/zero > "$RALPHBOARD_HOME/filler" || true');
    });
    const { id, branch } = await board.quick();
    expect(await board.ok('task', 'list')).toMatchObject([{ activity: 'paused', stop: { reason: 'disk-full' } }]);
    await board.ok('quit');
    spawnSync('sh', ['-c', 'cat /dev/zero >> filler'], { cwd: disk.path });
    expect(await board.refused('task', 'list')).toMatch(/disk.* is full/);

    rmSync(join(disk.path, 'filler'));
    expect((await board.after('resume', id)).ralphStatus).toBe('completed');
    expect(board.files(branch)).toContain('before.txt');
  } finally {
    await board.run(['quit']);
    board.command = command;
    await disk.unmount();
  }
});

test("children get the user's environment, less what would mislead them", async ({ board }) => {
  board.write({ '.env': 'ANTHROPIC_API_KEY=from-the-project\n' });
  Object.assign(board.env, { CLAUDECODE: '1', MY_OWN: 'kept' });
  await board.project((a) => (a.raise('env', JSON.stringify(a.env)), a.work()), '--copy', '.env');
  await board.quick();
  const env = JSON.parse(board.read(board.flag('env')));
  expect(env).toMatchObject({
    MY_OWN: 'kept',
    RALPHBOARD_HOME: board.home,
    RALPHBOARD_STEP: 'build',
    RALPHBOARD_ITERATION: '1',
  });
  expect(['CLAUDECODE', 'ELECTRON_RUN_AS_NODE', 'ANTHROPIC_API_KEY'].filter((name) => name in env)).toEqual([]);
});

test('a configured executable is used, and one that lingers after its result is ended', async ({ board }) => {
  const result = JSON.stringify({
    type: 'result',
    is_error: false,
    result: '<promise>COMPLETE</promise>',
    total_cost_usd: 0.25,
  });
  board.write(
    { 'elsewhere/agent': `#!/bin/sh\n[ "$1" = auth ] && exit\ntouch made; echo '${result}'; exec sleep 1000\n` },
    board.scratch,
  );
  await board.ok('project', 'add', '--agent', 'claude', '--agent-path', join(board.scratch, 'missing'));
  const missing = await board.quick();
  expect(missing).toMatchObject({
    stop: { reason: 'setup', message: expect.stringContaining('was not found at') },
    runs: [],
  });

  await board.ok('project', 'set', '--agent-path', join(board.scratch, 'elsewhere/agent'));
  expect(await board.after('resume', missing.id)).toMatchObject({ ralphStatus: 'completed', costUsd: 0.25 });
  expect(board.runProcesses()).toEqual([]);
});

test('killed at seeded random points, it loses no finished work and can always finish @soak', async ({ board }) => {
  const kills = isSoak ? 50 : 5;
  test.setTimeout(60_000 + kills * 15_000);
  const random = seeded(20261225);
  await board.project(
    (a) => {
      if (a.step === 'plan') return a.plan('One', 'Two', 'Three');
      // Each run's file has a name of its own, so that repeating an iteration cannot hide that its work was lost.
      const file = `work-${a.task}-${a.token}.txt`;
      a.write(file);
      a.raise(file);
      if (a.tick()) a.done();
      if (a.isRaised(`hang-${a.task}-${a.iteration}`) && !a.isRaised(`hanging-${a.task}`))
        return a.hang(`hanging-${a.task}`);
    },
    ...['--check', 'true', '--setup', 'true'],
  );

  // Each takes a task to a point at which to kill. The delays are the random points themselves.
  const points = [
    async function whilePlanning(id: string) {
      await board.ok('start', id);
      await delay(random() * 150);
    },
    async function whileBuilding(id: string) {
      await board.after('start', id);
      await board.ok('approve', id);
      await delay(random() * 600);
    },
    // A delay may always miss the moment at which most can be lost, so this one waits for it.
    async function withWorkUncommitted(id: string) {
      await board.after('start', id);
      board.raise(`hang-${id}-${Math.ceil(random() * 3)}`);
      await board.ok('approve', id);
      await board.reached(`hanging-${id}`);
    },
  ];

  for (let kill = 0; kill < kills; kill++) {
    const id = await board.add(`Task ${kill}`);
    const { pid } = await board.ok('status');
    await points[kill % points.length](id);
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => isAlive(pid), { intervals: [10] }).toBe(false);

    let task = await board.wait(id);
    while (task.ralphStatus !== 'completed') {
      expect(task.stop?.reason ?? task.ralphStatus, task.stop?.message).toMatch(/interrupted|awaitingapproval/);
      task = await board.after(task.stop ? 'resume' : 'approve', id);
    }
    const written = readdirSync(board.flag('')).filter((name) => name.startsWith(`work-${id}-`));
    const onBranch = board.files(task.branch);
    expect(written.length, 'a file for each item').toBeGreaterThanOrEqual(3);
    expect(
      written.filter((file) => !onBranch.includes(file)),
      `files lost by kill ${kill}`,
    ).toEqual([]);
    expect([task.verified, existsSync(task.worktree), board.runProcesses()]).toEqual([true, true, []]);
  }
});

test('a commit hook ends with the job that ran it', async ({ board }) => {
  board.write({
    '.git/hooks/pre-commit': `#!/bin/sh\necho $$ > "${board.flag('hook')}"; touch "${board.flag('hanging')}"; sleep 1000\n`,
  });
  await board.project();
  const id = await board.startQuick();
  await board.reached();
  const { runs } = await board.ok('cancel', id);
  expect(isAlive(Number(board.read(board.flag('hook'))))).toBe(false);
  expect(board.files(runs[0].checkpoint)).toContain(`${id}-1.txt`);
});

test('cancel still ends the agent when the database cannot be written', async ({ board }) => {
  await board.project((a) => a.hang());
  const id = await board.startQuick();
  await board.reached();
  const script = `globalThis.db = new (require('better-sqlite3'))(process.argv[1]).exec('begin immediate'); console.log('locked'); process.stdin.resume()`;
  const locker = spawn(findElectron(), ['-e', script, join(board.home, 'ralphboard.db')], {
    cwd: root,
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
  await once(locker.stdout, 'data');
  expect((await board.ok('cancel', id)).column).toBe('backlog');
  expect(board.runProcesses()).toEqual([]);
  locker.kill();
  await once(locker, 'exit');

  board.agent();
  expect((await board.after('start', id)).ralphStatus).toBe('completed');
});

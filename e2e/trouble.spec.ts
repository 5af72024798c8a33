import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, isAlive, test } from './support/board';

test("set-up's own words are shown, even when they sound like a full disk", async ({ board }) => {
  const said = 'ENOSPC: System limit for number of file watchers reached';
  await board.project(undefined, '--setup', `echo "${said}"; exit 1`);
  expect((await board.quick()).stop).toMatchObject({ reason: 'setup', message: expect.stringContaining(said) });
});

for (const [filter, when] of [
  ['clean', 'the work is being saved'],
  ['clean', 'the agent is at work'],
  ['smudge', 'the worktree is being made'],
]) {
  test(`cancel ends a ${filter} filter that hangs while ${when}, and nothing is lost`, async ({ board }) => {
    board.commit({ '.gitattributes': '*.slow filter=slow\n', ...(filter === 'smudge' && { 'old.slow': 'old' }) });
    const hang = `echo $$ >> "${board.flag('filters')}"; touch "${board.flag('hanging')}"; exec sleep 1000`;
    board.git('config', `filter.slow.${filter}`, hang);
    await board.project();
    board.agent((a) => (a.write('work.slow', 'precious'), a.data && a.hang()), when === 'the agent is at work');
    const id = await board.startQuick();
    await board.reached();

    // A cancel that waited for the filter would never come back.
    await board.ok('cancel', id);
    expect(board.read(board.flag('filters')).trim().split('\n').map(Number).filter(isAlive)).toEqual([]);

    board.git('config', '--remove-section', 'filter.slow');
    board.agent();
    const { branch } = await board.after('start', id);
    const [file, text] = filter === 'clean' ? ['work.slow', 'precious'] : ['old.slow', 'old'];
    expect(board.git('show', `${branch}:${file}`)).toBe(text);
  });
}

test('a process that cannot be killed holds up its own task, and not the app', async ({ board }) => {
  await board.project((a) => (a.isRaised('hanging') ? a.work() : a.hang()));
  const id = await board.startQuick();
  await board.reached();
  await board.ok('quit');

  const stubborn = spawn('sleep', ['1000'], { env: { PATH: board.env.PATH, RALPHBOARD_TREE: 'abc' } });
  try {
    mkdirSync(join(board.home, 'processes', 'old'), { recursive: true });
    board.write({ [`processes/old/abc.${id}`]: '' }, board.home);
    // Stands in for the kernel, which refuses a signal to a process that has changed its user.
    const refusal = `const { kill } = process; process.kill = (pid, signal) => {
      if (pid === ${stubborn.pid}) throw Object.assign(new Error('kill EPERM'), { code: 'EPERM' });
      return kill(pid, signal);
    };`;
    board.write({ 'refuse.cjs': refusal }, board.scratch);
    board.env.NODE_OPTIONS = `--require "${join(board.scratch, 'refuse.cjs')}"`;

    expect((await board.quick('Another')).ralphStatus).toBe('completed');
    expect(await board.ok('resume', id)).toMatchObject({ activity: 'waiting', hold: { kind: 'processes' } });
    expect(board.calls().filter(({ task }) => task === id)).toHaveLength(1);
  } finally {
    stubborn.kill();
    await once(stubborn, 'exit');
  }
  expect((await board.wait(id)).ralphStatus).toBe('completed');
});

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/board';
import { addSlowFilter, crashDuring, isHeld, threeItems } from './support/repositories';

test('a rewind that is killed is finished at the next start, and can be undone', async ({ board }) => {
  addSlowFilter(board);
  await board.project(threeItems, '--check', 'true');
  const { id, worktree } = await board.wait(await board.startBuilding());
  board.write({ 'mine.txt': 'by hand' }, worktree);
  await crashDuring(board, 'rewind', id, '1');
  expect(await board.wait(id)).toMatchObject({ problem: null, stop: { message: 'Rewound to iteration 1.' } });
  expect([board.read(join(worktree, 'work.slow')), readdirSync(worktree).includes('mine.txt')]).toEqual([
    'iteration 1',
    false,
  ]);
  await board.ok('rewind', id, 'undo');
  expect(['work.slow', 'mine.txt'].map((name) => board.read(join(worktree, name)))).toEqual(['iteration 3', 'by hand']);
});

test('a restore that is killed does not leave half a worktree', async ({ board }) => {
  addSlowFilter(board);
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  board.write({ 'draft.slow': 'draft' }, worktree);
  await board.ok('task', 'delete', id, '--yes');
  await crashDuring(board, 'task', 'restore', id);
  await board.ok('task', 'restore', id);
  expect(board.gitIn(worktree, 'status', '--porcelain', '--', '*.slow', '*.txt')).toBe('?? draft.slow');
});

test('an update from the base that is killed is done again from its beginning', async ({ board }) => {
  addSlowFilter(board);
  await board.project(undefined, '--check', 'true');
  const { id, branch } = await board.quick();
  board.commit({ 'a.txt': 'a', 'b.slow': 'b', 'c.txt': 'c' });
  await crashDuring(board, 'resolve', id);
  expect(await board.wait(id)).toMatchObject({ verified: true, problem: null });
  expect(board.git('rev-list', '--count', '--no-merges', `main..${branch}`)).toBe('1');
  expect(board.files(branch)).toEqual(expect.arrayContaining(['a.txt', 'b.slow', 'c.txt']));
});

for (const flag of ['--check', '--setup']) {
  test(`what a ${flag} command wrote before a kill is not committed`, async ({ board }) => {
    const hanging = board.flag('hanging');
    await board.project(
      undefined,
      flag,
      `[ -f "${hanging}" ] || { echo x > left.txt; touch "${hanging}"; sleep 1000; }`,
    );
    const id = await board.startQuick();
    await board.reached();
    await board.crash();
    const task = await board.after('resume', id);
    expect([task.ralphStatus, board.files(task.branch).sort()]).toEqual([
      'completed',
      [`${id}-1.txt`, 'README.md'].sort(),
    ]);
  });
}

test('a branch that a person makes after a crash in a rewind is not reset', async ({ board }) => {
  addSlowFilter(board);
  await board.project(threeItems, '--check', 'true');
  const { id, worktree } = await board.wait(await board.startBuilding());
  await crashDuring(board, 'rewind', id, '1');
  board.shell(
    'rm -f "$(git rev-parse --git-dir)/index.lock"; git switch -qc mine; git commit -q --allow-empty -m Mine',
    worktree,
  );
  await board.wait(id);
  expect(board.git('log', '-1', '--format=%s', 'mine')).toBe('Mine');
});

test('what a planner wrote stays saved when the app is killed while taking it back', async ({ board }) => {
  addSlowFilter(board);
  board.commit({ 'z.slow': 'old' });
  await board.project((a) => (a.write('a.txt', 'an idea'), a.write('z.slow'), a.work(), a.raise('slow')));
  await board.ok('start', await board.add());
  await board.reached();
  await board.crash();
  await board.filtersEnded();
  board.lower('slow');
  await board.ok('status');
  expect(isHeld(board, 'an idea')).toBe(true);
});

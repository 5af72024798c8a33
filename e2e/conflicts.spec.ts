import { expect, test } from './support/board';
import { addSubmodule, conflicting, running, shell } from './support/repositories';

test('an unfinished merge is still one after the trash', async ({ board }) => {
  const { id, branch, worktree } = await conflicting(board, 'echo ours > text.txt', 'echo theirs > text.txt');
  board.agent((a) => a.hang());
  await board.ok('resolve', id);
  await board.reached();
  await board.ok('task', 'delete', id, '--yes');
  await board.ok('task', 'restore', id);
  expect(board.gitIn(worktree, 'status', '--porcelain', 'text.txt')).toBe('UU text.txt');

  board.agent((a) => a.done());
  expect(await board.after('resume', id)).toMatchObject({ verified: false, conflicts: ['text.txt'] });
  board.agent((a) => (a.write('text.txt', 'both\n'), a.done()));
  expect(await board.after('resume', id)).toMatchObject({ verified: true, conflicts: [] });
  expect(board.git('rev-list', '--count', `${branch}..main`)).toBe('0');
});

for (const [kind, file, ours, theirs, agent] of [
  ['binary', 'image.bin', "printf '\\0ours' > image.bin", "printf '\\0theirs' > image.bin", (a) => a.done()],
  ['modify/delete', 'text.txt', 'echo ours > text.txt', 'rm text.txt', () => process.exit(3)],
] as const) {
  test(`a ${kind} conflict stays one until someone has chosen`, async ({ board }) => {
    const { id, branch, worktree } = await conflicting(board, `${ours}; touch other.txt`, theirs);
    board.agent(agent);
    const stopped = await board.after('resolve', id);
    expect(stopped).toMatchObject({
      verified: false,
      conflicts: [file],
      stop: { message: expect.stringContaining(file) },
    });
    expect(board.git('rev-list', '--count', `${branch}..main`)).toBe('1');

    board.gitIn(worktree, 'add', file);
    board.agent((a) => a.done());
    expect(await board.after('resume', id)).toMatchObject({ verified: true, conflicts: [] });
  });
}

test('conflict markers that the agent commits itself are not verified', async ({ board }) => {
  const { id } = await conflicting(board, 'echo ours > text.txt', 'echo theirs > text.txt');
  board.agent((a) => (a.sh('git commit -qam Resolved || true'), a.done()));
  expect(await board.after('resolve', id)).toMatchObject({
    verified: false,
    stop: { message: expect.stringContaining('text.txt') },
  });
});

test('a conflict in .gitmodules can be resolved, also after the trash', async ({ board }) => {
  addSubmodule(board);
  const set = (value) => `git config -f .gitmodules submodule.vendor.branch ${value}`;
  const { id } = await conflicting(board, set('ours'), set('theirs'));
  board.agent((a) => a.done());
  expect((await board.after('resolve', id)).conflicts).toEqual(['.gitmodules']);
  await board.ok('task', 'delete', id, '--yes');
  await board.ok('task', 'restore', id);
  board.agent((a) => (a.sh('git show HEAD:.gitmodules > .gitmodules'), a.done()));
  expect((await board.after('resume', id)).verified).toBe(true);
});

test('markers from a stash that conflicts are not committed', async ({ board }) => {
  await board.project(shell, '--check', 'true', '--max-iterations', '1');
  const popped = 'echo one > README.md; git stash -q; echo two > README.md; git commit -qam Two; git stash pop || true';
  const { verified, branch } = await running(board, popped);
  expect([verified, board.git('show', `${branch}:README.md`)]).toEqual([false, 'two']);
});

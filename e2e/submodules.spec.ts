import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/board';
import { addSubmodule, noticesOf, running, shell } from './support/repositories';

test('an edit in a submodule is not verified, and is saved when the rest is merged', async ({ board }) => {
  addSubmodule(board);
  await board.project(shell, '--check', 'true');
  const task = await running(board, 'echo patched > vendor/lib.txt; touch a.txt');
  expect(task).toMatchObject({ verified: false, evidence: { warnings: [expect.stringContaining('vendor')] } });
  expect(await board.refused('merge', task.id)).toContain('submodule');
  expect(noticesOf(await board.ok('merge', task.id, '--yes'))).toContain('vendor/lib.txt');
  await board.ok('saved', task.id, (await board.ok('saved', task.id))[0].name, '--to', join(board.scratch, 'back'));
  expect(board.read('../back/vendor/lib.txt')).toBe('patched\n');
});

test("a submodule's unpushed commit lands only with a yes, and the user's checkout can then get it", async ({
  board,
}) => {
  addSubmodule(board);
  await board.project(shell, '--check', 'true');
  const { id, worktree } = await running(board, 'cd vendor; echo patched > lib.txt; git commit -qam Patch');
  expect(await board.refused('merge', id)).toContain('not been pushed');

  rmSync(worktree, { recursive: true });
  await board.after('verify', id);
  expect(noticesOf(await board.ok('merge', id, '--yes'))).toContain('Push');
  board.git('submodule', '--quiet', 'update');
  expect(board.read('vendor/lib.txt')).toBe('patched\n');
});

test("a submodule's commit that has been pushed is verified", async ({ board }) => {
  addSubmodule(board);
  await board.project(shell, '--check', 'true');
  const { id, worktree, verified } = await running(board, 'cd vendor; echo patched > lib.txt; git commit -qam Patch');
  board.gitIn(join(worktree, 'vendor'), 'push', '--quiet', 'origin', 'HEAD:refs/heads/patch');
  expect([verified, (await board.after('verify', id)).verified]).toEqual([false, true]);
});

for (const kind of ['tagged', 'shallow']) {
  test(`a ${kind} commit in a submodule is not taken for pushed, and outlives the trash`, async ({ board }) => {
    const library = addSubmodule(board);
    if (kind === 'shallow') {
      board.shell('git commit -q --allow-empty -m Second', library);
      board.shell(
        `git config -f .gitmodules submodule.vendor.shallow true; git config submodule.vendor.url "file://${library}"`,
      );
      board.shell('git -C vendor pull -q; git commit -qam Shallow');
    }
    await board.project(shell, '--check', 'true');
    const { id, worktree, verified } = await running(
      board,
      'cd vendor; echo patched > lib.txt; git commit -qam P; git tag v1',
    );
    await board.ok('task', 'delete', id, '--yes');
    expect(await board.refused('storage', '--free-saved')).toContain('submodule vendor');
    await board.ok('task', 'restore', id);
    expect([verified, board.gitIn(join(worktree, 'vendor'), 'log', '-1', '--format=%s')]).toEqual([false, 'P']);
  });
}

test('a new file in a submodule gets a warning', async ({ board }) => {
  addSubmodule(board);
  await board.project(shell, '--check', 'true');
  const { evidence } = await running(board, 'touch vendor/new.txt a.txt');
  expect(evidence.warnings).toEqual([expect.stringContaining('new.txt')]);
});

test("an update keeps the base's newer submodule commit, and the edits in the submodule", async ({ board }) => {
  const library = addSubmodule(board);
  await board.project(shell, '--check', 'true');
  const { id, branch, worktree } = await running(board, 'echo patched > vendor/lib.txt; touch a.txt');
  board.shell('touch second; git add .; git commit -qm Second', library);
  board.shell('git -C vendor pull -q; git commit -qam Bump');
  await board.after('resolve', id);
  expect([board.git('rev-parse', `${branch}:vendor`), board.read(join(worktree, 'vendor/lib.txt'))]).toEqual([
    board.git('rev-parse', 'main:vendor'),
    'patched\n',
  ]);
});

test("the trash gives back a submodule's branches and stashes", async ({ board }) => {
  addSubmodule(board);
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  const vendor = join(worktree, 'vendor');
  board.shell(
    'for n in 1 2; do git switch -qc b$n; git commit -q --allow-empty -m $n; echo $n > lib.txt; git stash -q; done',
    vendor,
  );
  const state = () => ['branch --list b? -v', 'stash list'].map((words) => board.gitIn(vendor, ...words.split(' ')));
  const before = state();
  await board.ok('task', 'delete', id, '--yes');
  await board.ok('task', 'restore', id);
  expect(state()).toEqual(before);
});

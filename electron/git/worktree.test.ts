import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { branchTips, countCommits } from './refs';
import { pushBranch } from './remote';
import { detectBase, findRepository, remoteFor } from './repository';
import { folder, repository } from './testing/repository';
import { addWorktree, checkoutOf, openWorktree, removeWorktree } from './worktree';

test('a worktree whose folder was deleted is made again on its branch', async () => {
  const { main, work, worktree } = await repository();
  const tip = work.commit({ 'a.txt': 'a' });
  rmSync(work.path, { recursive: true });
  expect([openWorktree(worktree), await checkoutOf(main.path, 'task')]).toEqual([null, null]);
  await addWorktree(worktree, null);
  expect([work.read('a.txt'), await checkoutOf(main.path, 'task')]).toEqual(['a', work.path]);
  expect([(await branchTips(main.path)).get('task'), await countCommits(main.path, 'main', 'task')]).toEqual([tip, 1]);
});

test("only a worktree inside the app's own folder is removed", async () => {
  const { scratch, main, worktree } = await repository();
  await expect(removeWorktree(worktree, [main.path])).rejects.toThrow('left alone');
  await expect(removeWorktree({ ...worktree, path: main.path }, [scratch])).rejects.toThrow('left alone');
  await removeWorktree(worktree, [join(scratch, 'own')]);
  expect([existsSync(worktree.path), existsSync(main.path)]).toEqual([false, true]);
});

test('a repository is found from inside, and its base is the branch that is checked out', async () => {
  const { scratch, main } = await repository({ 'src/a.txt': 'a' });
  expect(await findRepository(join(main.path, 'src'))).toBe(main.path);
  await expect(findRepository(scratch)).rejects.toThrow('is not a git repository');
  main.git('switch', '--quiet', '-c', 'develop');
  expect(await detectBase(main.path, ['main', 'develop'])).toBe('develop');
});

test("a push replaces this repository's own commits, and never another's", async () => {
  const { scratch, main, work, first, supervision } = await repository();
  const remote = folder(join(scratch, 'remote'));
  main.git('init', '--quiet', '--bare', remote.path);
  expect(await remoteFor(main.path, 'main')).toBeNull();
  main.git('remote', 'add', 'only', remote.path);
  const push = async () => pushBranch(main.path, await remoteFor(main.path, 'main'), 'task', supervision);
  work.commit({ 'a.txt': 'a' });
  await push();
  work.git('reset', '--quiet', '--hard', first);
  await push();
  expect(remote.git('rev-parse', 'task')).toBe(first);

  const theirs = remote.git('commit-tree', '-p', first, '-m', 'Theirs', `${first}^{tree}`);
  remote.git('update-ref', 'refs/heads/task', theirs);
  work.commit({ 'b.txt': 'b' });
  await expect(push()).rejects.toThrow('Pushing to only failed');
});

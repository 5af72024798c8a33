import { expect, test } from 'vitest';
import { hide } from './hidden';
import { saveInner } from './inner-work';
import { applySnapshot, resetTo, restoreFiles, snapshot } from './snapshot';
import { workingTree } from './staging';
import { differsFrom, trackedFolders } from './status';
import { innerRepository } from './submodules';
import { folder, repository } from './testing/repository';

test('a snapshot changes nothing, and brings back what a reset removes', async () => {
  const { work, worktree, first } = await repository({ '.gitignore': 'ignored\n' });
  work.write({ 'README.md': 'Edited', 'new/file.txt': 'new', ignored: 'x', 'PLAN.md': 'plan' });
  const status = work.git('status', '--porcelain');
  const saved = await snapshot(worktree, ['refs/saved'], { withFile: 'PLAN.md' });
  expect([work.git('status', '--porcelain'), work.git('rev-parse', 'HEAD')]).toEqual([status, first]);
  expect(work.files(saved)).toEqual(['.gitignore', 'PLAN.md', 'README.md', 'new/file.txt']);

  await resetTo(worktree, first);
  expect(work.git('status', '--porcelain', '--ignored')).toBe('?? PLAN.md\n!! ignored');
  await applySnapshot(worktree, saved);
  expect(work.git('status', '--porcelain')).toBe(status);
});

test('only the files named are restored, and those that the tree lacks are removed', async () => {
  const { work, worktree } = await repository({ 'gone.txt': 'x' });
  const before = await workingTree(worktree);
  work.git('rm', '--quiet', 'gone.txt');
  work.write({ 'README.md': 'Edited', '*.txt': 'stray', 'kept.txt': 'kept' });
  await restoreFiles(worktree, ['README.md', '*.txt', 'gone.txt'], await workingTree(worktree), before);
  expect(work.git('diff-tree', '-r', '--name-only', before, await workingTree(worktree))).toBe('kept.txt');
});

test('a worktree differs from its commit by what a commit would take in, or by standing on another', async () => {
  const { work, worktree, first } = await repository({ '.gitignore': 'ignored\n', 'src/deep/a.txt': 'a' });
  work.git('config', 'status.showUntrackedFiles', 'no');
  work.write({ ignored: 'x', 'PLAN.md': 'plan' });
  expect(await differsFrom(worktree, first)).toBe(false);
  work.write({ 'new.txt': 'x' });
  expect(await differsFrom(worktree, first)).toBe(true);
  const second = work.commit();
  expect([await differsFrom(worktree, first), await differsFrom(worktree, second)]).toEqual([true, false]);
  expect(await trackedFolders(work.path)).toEqual(['src', 'src/deep']);
});

test('the tree takes in repositories at any depth, and no dependencies, without touching the index', async () => {
  const { work, worktree } = await repository();
  work.write({ 'web/a.txt': 'a', 'web/inner/b.txt': 'b', 'web/node_modules/x.js': 'x' });
  for (const place of ['web', 'web/inner']) work.git('init', '--quiet', place);
  expect(work.files(await workingTree(worktree))).toEqual(['README.md', 'web/a.txt', 'web/inner/b.txt']);
  expect(work.git('ls-files')).toBe('README.md');
});

test('the plan is saved after a person has staged it and taken it out again', async () => {
  const { work, worktree } = await repository();
  work.write({ 'PLAN.md': 'plan' });
  work.git('add', 'PLAN.md');
  await hide(worktree, ['more'], {});
  work.git('update-index', '--force-remove', 'PLAN.md');
  expect(work.files(await workingTree(worktree, { withFile: 'PLAN.md' }))).toContain('PLAN.md');
});

test('the history of a repository inside is saved while another worktree is half made', async () => {
  const { scratch, main, work, worktree } = await repository();
  work.git('init', '--quiet', 'web');
  const made = folder(`${work.path}/web`).commit({ 'a.txt': 'a' });
  main.git('worktree', 'add', '--quiet', '--detach', `${scratch}/other`);
  main.write({ '.git/worktrees/other/HEAD': `${'0'.repeat(40)}\n` });
  const { commit } = await saveInner(await innerRepository(worktree, 'web'), { withFiles: false });
  expect(main.git('rev-parse', `${commit}^`)).toBe(made);
});

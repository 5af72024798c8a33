import { expect, test } from 'vitest';
import { changedFiles, changedPaths, fileInCommit, patchOf, undoRange } from './diff';
import { repository } from './testing/repository';

const LINES = 'one\ntwo\nthree\nfour\nfive\n';

test('each kind of change is listed with its counts, whatever the names hold', async () => {
  const { work, first } = await repository({ 'gone.txt': 'x\n', 'old name.txt': LINES });
  work.git('mv', 'old name.txt', ':new 名.txt');
  work.git('rm', '--quiet', 'gone.txt');
  const to = work.commit({ 'README.md': 'Two\nlines\n', 'picture.bin': Uint8Array.of(0, 1) });
  expect(await changedFiles(work.path, first, to)).toMatchObject([
    { status: 'renamed', oldPath: 'old name.txt', path: ':new 名.txt', lines: { added: 0, removed: 0 } },
    { status: 'modified', oldPath: null, path: 'README.md', lines: { added: 2, removed: 1 } },
    { status: 'deleted', oldPath: null, path: 'gone.txt', lines: { added: 0, removed: 1 } },
    { status: 'added', oldPath: null, path: 'picture.bin', lines: null },
  ]);
  expect(await changedPaths(work.path, first, to)).toEqual([
    ':new 名.txt',
    'README.md',
    'gone.txt',
    'old name.txt',
    'picture.bin',
  ]);
});

test('a patch is of the file named and no other, and one that is too large is withheld', async () => {
  const { work, first } = await repository();
  const to = work.commit({ '[a].txt': 'wanted\n', 'a.txt': 'other\n', 'large.txt': 'line\n'.repeat(300_000) });
  const patch = await patchOf(work.path, first, to, ['[a].txt']);
  expect([patch.includes('+wanted'), patch.includes('+other')]).toEqual([true, false]);
  expect(await patchOf(work.path, first, to, ['large.txt'])).toBeNull();
  expect([await fileInCommit(work.path, to, 'a.txt'), await fileInCommit(work.path, first, 'a.txt')]).toEqual([
    'other\n',
    null,
  ]);
});

test('a range is undone wholly, or not at all once later work builds on it', async () => {
  const { work, worktree, first } = await repository();
  const second = work.commit({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const third = work.commit({ 'c.txt': 'c\n' });
  work.commit({ 'b.txt': 'built on\n' });
  expect([await undoRange(worktree, first, second), work.git('status', '--porcelain')]).toEqual([false, '']);
  expect([await undoRange(worktree, second, third), work.git('status', '--porcelain')]).toEqual([true, 'D  c.txt']);
});

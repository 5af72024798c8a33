import { expect, test } from 'vitest';
import { previewMerge } from './conflicts';
import { fastForward } from './fast-forward';
import { holdsWork, requireNoOverlap } from './merge';
import { repository } from './testing/repository';

test('a preview names the conflicts, and a bad ref is an error rather than one', async () => {
  const { main, work } = await repository();
  main.commit({ 'README.md': 'Ours\n' });
  work.commit({ 'README.md': 'Theirs\n', 'a.txt': 'a' });
  expect((await previewMerge(main.path, 'main', 'task')).conflicts).toEqual(['README.md']);
  await expect(previewMerge(main.path, 'main', 'nothing')).rejects.toThrow('git merge-tree failed');
});

test('a base holds work that was squashed into it, until the work goes further', async () => {
  const { main, work } = await repository();
  work.commit({ 'a.txt': 'a' });
  expect(await holdsWork(main.path, 'main', 'task')).toBe(false);
  main.commit({ 'a.txt': 'a', 'other.txt': 'x' });
  expect(await holdsWork(main.path, 'main', 'task')).toBe(true);
  work.commit({ 'b.txt': 'b' });
  expect(await holdsWork(main.path, 'main', 'task')).toBe(false);
});

test("only the user's uncommitted files that the work touches are in its way", async () => {
  const { main, work, supervision } = await repository({ 'moved.txt': 'one\ntwo\n', '.gitignore': 'ignored\n' });
  work.git('mv', 'moved.txt', 'there.txt');
  work.write({ ignored: 'x' });
  work.git('add', '--force', 'ignored');
  work.commit();
  main.write({ 'README.md': 'Mine' });
  await requireNoOverlap(main.path, 'main', 'task', supervision);
  main.write({ 'moved.txt': 'Mine', ignored: 'Mine' });
  await expect(requireNoOverlap(main.path, 'main', 'task', supervision)).rejects.toThrow(
    'this work: ignored, moved.txt.',
  );
});

test('a base moves only forward, and its checkout with it', async () => {
  const { main, work } = await repository();
  work.commit({ 'a.txt': 'a' });
  await fastForward(main.path, 'main', 'task');
  expect([main.read('a.txt'), main.git('status', '--porcelain')]).toEqual(['a', '']);
  const tip = main.commit({ 'b.txt': 'b' });
  work.commit({ 'c.txt': 'c' });
  await expect(fastForward(main.path, 'main', 'task')).rejects.toThrow('main could not be updated');
  expect(main.git('rev-parse', 'main')).toBe(tip);
});

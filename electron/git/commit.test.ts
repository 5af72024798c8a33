import { expect, test } from 'vitest';
import { returnToBranch } from './branch';
import { commitAll, commitHiddenFile } from './commit';
import { mergeInto } from './merge';
import { committedHidden, scrubHidden } from './scrub';
import { snapshot } from './snapshot';
import { repository } from './testing/repository';

test('everything but the hidden files is committed, and nothing twice', async () => {
  const { work, worktree } = await repository();
  work.write({ 'a.txt': 'a', 'PLAN.md': 'plan' });
  const committed = await commitAll(worktree, '--not an option');
  expect([work.files('task'), work.git('log', '-1', '--format=%s')]).toEqual([
    ['README.md', 'a.txt'],
    '--not an option',
  ]);
  expect(await commitAll(worktree, 'Again')).toEqual(committed);
});

test("a hook's refusal is reported, and the work stays", async () => {
  const { main, work, worktree, first } = await repository();
  main.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho not today; exit 1\n' });
  work.write({ 'a.txt': 'a' });
  const { commit, tree, error } = await commitAll(worktree, 'Work');
  expect([commit, error, work.files(tree)]).toEqual([
    first,
    { kind: 'refused', message: 'not today' },
    ['README.md', 'a.txt'],
  ]);
});

test('a merge is not committed while conflict markers remain', async () => {
  const { main, work, worktree } = await repository();
  main.commit({ 'README.md': 'Ours\n' });
  work.commit({ 'README.md': 'Theirs\n' });
  expect(await mergeInto(worktree, 'main', 'Merge main')).toEqual(['README.md']);
  expect((await commitAll(worktree, 'Work')).error.message).toBe('Conflict markers remain in: README.md');
  work.write({ 'README.md': 'Both\n' });
  expect((await commitAll(worktree, 'Work')).error).toBeNull();
  expect(work.git('log', '--merges', '--format=%s')).toContain('Merge main');
});

test('a hidden file that is tracked is committed only when asked for', async () => {
  const { work, worktree } = await repository({ 'PLAN.md': 'old' });
  work.write({ 'PLAN.md': 'new' });
  await commitAll(worktree, 'Work');
  expect(work.git('show', 'task:PLAN.md')).toBe('old');
  await commitHiddenFile(worktree, 'PLAN.md', 'Progress', async () =>
    work.write({ 'PLAN.md': `${work.read('PLAN.md')}, ticked` }),
  );
  expect(work.git('show', 'task:PLAN.md')).toBe('old, ticked');
});

test('commits that force a hidden file in are made again without it', async () => {
  const { work, worktree, first } = await repository();
  const range = { since: first, others: ['refs/heads/main'], paths: ['PLAN.md'] };
  const innocent = work.commit({ 'a.txt': 'first' });
  work.commit({ 'a.txt': 'a', 'PLAN.md': 'plan' });
  expect(await committedHidden(worktree, range)).toBe(true);
  await scrubHidden(worktree, range, 'refs/kept');
  expect([work.files('task'), work.read('PLAN.md'), work.files('refs/kept').length]).toEqual([
    ['README.md', 'a.txt'],
    'plan',
    3,
  ]);
  expect([await committedHidden(worktree, range), work.git('rev-parse', 'task^')]).toEqual([false, innocent]);
});

test('a merge counts for a hidden file that it adds, and not for one that it combines', async () => {
  const { work, worktree, first } = await repository({ 'tasks.md': 'a\n\n\nz\n' });
  work.git('switch', '--quiet', '-c', 'newer');
  work.commit({ 'tasks.md': 'A\n\n\nz\n' });
  work.git('switch', '--quiet', '-C', 'task', first);
  const range = { since: work.commit({ 'tasks.md': 'a\n\n\nZ\n' }), others: ['newer'], paths: ['tasks.md', '.env'] };
  work.git('merge', '--quiet', '--no-edit', 'newer');
  expect([work.read('tasks.md'), await committedHidden(worktree, range)]).toEqual(['A\n\n\nZ\n', false]);
  work.write({ '.env': 'secret' });
  work.git('add', '--force', '.env');
  work.git('commit', '--quiet', '--amend', '--no-edit');
  expect(await committedHidden(worktree, range)).toBe(true);
});

test('work on top of the branch comes back to it, and any other is set aside', async () => {
  const { work, worktree, first } = await repository();
  work.git('switch', '--quiet', '-c', 'elsewhere');
  const ahead = work.commit({ 'a.txt': 'a' });
  const save = () => snapshot(worktree, ['refs/kept']);
  expect([await returnToBranch(worktree, save), work.git('rev-parse', 'task')]).toEqual([false, ahead]);

  work.git('switch', '--quiet', '--detach', first);
  work.write({ 'b.txt': 'b' });
  expect(await returnToBranch(worktree, save)).toBe(true);
  expect([work.git('rev-parse', 'HEAD'), work.files('refs/kept')]).toEqual([ahead, ['README.md', 'b.txt']]);
});

import { existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, stepsOf, test, type Board } from './support/board';
import { scriptGitHub } from './support/github';
import { addSubmodule } from './support/repositories';

/** The agent writes the file that its task's title names, with the title's second word as the content. */
const writer = (a) => {
  const [, file, text] = /^# The task: (\S+) ?(.*)$/m.exec(a.prompt);
  a.write(file, `${text}\n`);
  a.done();
};
const project = (board: Board, check = 'true', ...flags: string[]) => board.project(writer, '--check', check, ...flags);

test("a squash merge leaves the user's own work byte for byte, then cleans up", async ({ board }) => {
  board.commit({ 'edited.txt': 'old\n', 'staged.txt': 'old\n' });
  board.write({ '.git/hooks/commit-msg': '#!/bin/sh\necho "Hooked: yes" >> "$1"\n' });
  await project(board);
  const { id, branch, worktree } = await board.quick('feature.txt new');
  board.write({ 'edited.txt': 'mine\r\n', 'staged.txt': 'staged\n', 'notes/untracked.bin': Uint8Array.of(0, 255) });
  board.git('add', 'staged.txt');
  const status = board.git('status', '--porcelain');

  const merged = await board.ok('merge', id, '--message', 'Add `$(it)`');
  expect(merged).toMatchObject({ column: 'done', merged: true, worktree: null });
  expect(stepsOf(merged)).toEqual(['build', 'check']);
  expect(board.git('log', '-1', '--format=%an|%p|%B')).toMatch(/^Test\|\w+\|Add `\$\(it\)`\s*Hooked: yes$/);
  expect([board.read('feature.txt'), board.read('edited.txt'), board.git('status', '--porcelain')]).toEqual([
    'new\n',
    'mine\r\n',
    status,
  ]);
  expect([existsSync(worktree), board.git('branch', '--list', branch), board.git('stash', 'list')]).toEqual([
    false,
    '',
    '',
  ]);
});

test('an overlap is refused with the files named, and nothing is cleaned up', async ({ board }) => {
  board.commit({ '.gitignore': 'ignored.txt\n' });
  await board.project(
    (a) => (a.sh('echo new | tee README.md fresh.txt ignored.txt; git add -f ignored.txt'), a.done()),
    '--check',
    'true',
  );
  const { id, worktree } = await board.quick();
  board.write({ 'README.md': 'mine', 'fresh.txt': 'mine', 'ignored.txt': 'mine' });
  const tip = board.git('rev-parse', 'main');

  expect(await board.refused('merge', id)).toContain('README.md, fresh.txt, ignored.txt');
  expect([board.git('rev-parse', 'main'), board.read('ignored.txt'), existsSync(worktree)]).toEqual([
    tip,
    'mine',
    true,
  ]);
  expect(await board.show(id)).toMatchObject({ column: 'review', ralphStatus: 'completed', merged: false });
});

for (const where of ['in another worktree', 'nowhere']) {
  test(`a merge commit lands when the base is checked out ${where}`, async ({ board }) => {
    await project(board);
    const { id } = await board.quick('feature.txt');
    board.git('switch', '--quiet', '-c', 'mine');
    await board.ok('project', 'set', '--base', 'mine');
    const other = join(board.scratch, 'other');
    if (where !== 'nowhere') board.git('worktree', 'add', '--quiet', other, 'main');

    await board.ok('merge', id, '--strategy', 'merge');
    expect(board.git('log', '-1', '--format=%p', 'main').split(' ')).toHaveLength(2);
    expect([board.files('main'), board.files('mine')]).toEqual([['README.md', 'feature.txt'], ['README.md']]);
    if (where !== 'nowhere')
      expect([board.gitIn(other, 'status', '--porcelain'), existsSync(join(other, 'feature.txt'))]).toEqual(['', true]);
  });
}

test('two cards that pass alone cannot break the base together', async ({ board }) => {
  await project(board, 'test ! -f a.txt || test ! -f b.txt');
  const cards = [await board.quick('a.txt'), await board.quick('b.txt')];
  const merges = await Promise.all(cards.map(({ id }) => board.run(['merge', id])));
  expect(merges.map(({ code }) => code).sort()).toEqual([0, 1]);
  expect(merges.find(({ code }) => code === 1).stderr).toContain('Combined with main');
  expect(board.files('main')).toHaveLength(2);
});

test('unverified work needs a confirmation, and a missing identity or a failing hook stops a merge', async ({
  board,
}) => {
  board.write({ '.gitconfig': '' }, board.env.HOME);
  await board.project(writer);
  const { id } = await board.quick('a.txt');
  expect(await board.refused('merge', id)).toContain('unverified');
  expect(await board.refused('merge', id, '--yes')).toContain('user.name');

  board.write({ '.gitconfig': '[user]\nname = T\nemail = t@example.invalid\n' }, board.env.HOME);
  board.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho not today; exit 1\n' });
  expect(await board.refused('merge', id, '--yes')).toContain('not today');
  rmSync(join(board.repo, '.git/hooks/pre-commit'));
  board.git('config', 'commit.gpgsign', 'true');
  board.git('config', 'gpg.program', 'false');
  expect(await board.refused('merge', id, '--yes')).toContain('failed to sign');
  board.git('config', '--unset', 'commit.gpgsign');
  expect((await board.ok('merge', id, '--yes')).merged).toBe(true);
});

test('a conflict is shown ahead of time, and an agent resolves it', async ({ board }) => {
  await project(board);
  const [first, second] = [await board.quick('README.md one'), await board.quick('README.md two')];
  await board.ok('merge', first.id);
  expect((await board.show(second.id)).conflicts).toEqual(['README.md']);
  expect(await board.refused('merge', second.id)).toContain('conflicts with main');

  board.agent((a) => (a.iteration > 2 && a.write('README.md', 'one two\n'), a.done()));
  expect(await board.after('resolve', second.id)).toMatchObject({ verified: true, conflicts: [] });
  expect(board.calls().at(-1).prompt).toContain('Conflict markers remain in: README.md');
  await board.ok('merge', second.id);
  expect(board.read('README.md')).toBe('one two\n');
});

test("requested changes go back into the loop, and leave the user's untracked files alone", async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id } = await board.quick();
  board.write({ 'mine.txt': 'mine' });
  const task = await board.after('request-changes', id, '--feedback', 'Rename it');
  expect([task.column, task.verified, stepsOf(task)]).toEqual(['review', true, ['build', 'check', 'build', 'check']]);
  expect([board.calls()[1].prompt.includes('Rename it'), board.read('mine.txt')]).toEqual([true, 'mine']);
});

test('a task waits for its dependencies, and starts from the updated base', async ({ board }) => {
  await project(board);
  const first = await board.quick('a.txt');
  const second = await board.startQuick('b.txt', '--after', first.id);
  expect(await board.show(second)).toMatchObject({ activity: 'waiting', hold: { kind: 'dependency' }, runs: [] });
  expect(await board.refused('task', 'edit', first.id, '--after', second)).toContain('circular: a.txt → b.txt → a.txt');

  await board.ok('merge', first.id);
  expect(board.files((await board.wait(second)).branch)).toEqual(['README.md', 'a.txt', 'b.txt']);
});

test('work that was merged by hand is noticed', async ({ board }) => {
  await project(board);
  const { id, branch } = await board.quick('a.txt');
  board.git('merge', '--quiet', branch);
  expect(await board.show(id)).toMatchObject({ column: 'done', merged: true, worktree: null });
});

test('deleting unmerged work warns, and the trash restores the branch and uncommitted files', async ({ board }) => {
  await project(board);
  const { id, branch, worktree } = await board.quick('a.txt');
  board.write({ 'a.txt': 'edited', 'new/untracked.txt': 'precious' }, worktree);
  expect(await board.refused('task', 'delete', id)).toContain('unmerged work');
  await board.ok('task', 'delete', id, '--yes');
  expect([existsSync(worktree), await board.ok('task', 'list')]).toEqual([false, []]);

  board.git('branch', '-D', branch);
  board.git('gc', '--quiet', '--prune=now');
  expect(await board.ok('task', 'restore', id)).toMatchObject({ column: 'review', branch, worktree });
  expect(board.gitIn(worktree, 'status', '--porcelain')).toBe('M a.txt\n?? new/');
  expect(board.read(join(worktree, 'new/untracked.txt'))).toBe('precious');
});

test("deleting never follows a link out of the data folder to the user's own worktree", async ({ board }) => {
  await project(board);
  const { id, worktree } = await board.quick('a.txt');
  const theirs = join(board.scratch, 'theirs');
  renameSync(worktree, theirs);
  symlinkSync(theirs, worktree);
  expect(await board.refused('task', 'delete', id, '--yes')).toContain('not a worktree that Ralphboard made');
  expect(existsSync(join(theirs, 'a.txt'))).toBe(true);
});

test('submodules are initialised, and their work survives the trash', async ({ board }) => {
  addSubmodule(board);
  await project(board, 'test -f vendor/lib.txt');
  const { id, worktree, verified } = await board.quick('a.txt');
  expect(verified).toBe(true);

  board.write({ 'vendor/patch.txt': 'inside' }, worktree);
  await board.ok('task', 'delete', id, '--yes');
  expect(existsSync(worktree)).toBe(false);
  await board.ok('task', 'restore', id);
  expect(board.read(join(worktree, 'vendor/patch.txt'))).toBe('inside');
});

test('LFS blocks a worktree only when it is really needed, and says so', async ({ board }) => {
  board.commit({ '.gitattributes': '*.psd filter=lfs\n' });
  board.write({ '.git/hooks/post-checkout': '#!/bin/sh\necho "git-lfs was not found" >&2; exit 2\n' });
  const needLfs = () =>
    Object.entries({ process: 'git-lfs-absent filter-process', required: 'true' }).forEach(([key, value]) =>
      board.git('config', `filter.lfs.${key}`, value),
    );
  needLfs();
  await project(board);
  expect((await board.quick('a.txt')).verified).toBe(true);

  board.git('config', '--remove-section', 'filter.lfs');
  board.commit({ 'art.psd': 'pointer' });
  needLfs();
  expect((await board.quick('b.txt')).stop.message).toContain('Git LFS');
});

for (const hook of ['pre-commit', 'post-merge']) {
  test(`a crash in the middle of a merge (${hook}) loses nothing and reports the truth`, async ({ board }) => {
    await project(board);
    const { id } = await board.quick('a.txt');
    const [hanging, go] = [board.flag('hanging'), board.flag('go')];
    board.write({
      [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch "${hanging}"; until [ -f "${go}" ]; do sleep 0.05; done\n`,
    });
    const merge = board.run(['merge', id]);
    await board.reached();
    await board.crash();
    board.raise('go');
    expect((await merge).code).toBe(1);

    const hasLanded = hook === 'post-merge';
    expect([(await board.show(id)).merged, board.files('main').includes('a.txt')]).toEqual([hasLanded, hasLanded]);
    if (!hasLanded) await board.ok('merge', id);
    expect([
      board.git('rev-list', '--count', 'main'),
      board.git('status', '--porcelain'),
      board.git('worktree', 'list').split('\n').length,
    ]).toEqual(['2', '', 1]);
  });
}

test('a pull request says what is missing', async ({ board }) => {
  await project(board);
  const { id } = await board.quick('a.txt');
  expect(await board.refused('pr', id)).toContain('no remote');
  await board.ok('quit');
  board.addRemote();
  symlinkSync('/usr/bin/git', join(board.scratch, 'bin', 'git'));
  board.env.PATH = join(board.scratch, 'bin');
  expect(await board.refused('pr', id)).toContain('gh, is not installed');
});

test('the real gh imports issues, and opens a pull request whose merge finishes the card', async ({ board }) => {
  const github = await scriptGitHub(board);
  github.issues = Array.from({ length: 130 }, (_, index) => ({
    number: index + 1,
    title: `Issue ${index + 1}`,
    body: 'Please fix',
  }));
  await board.project(
    (a) =>
      a.step === 'triage'
        ? a.answer({ estimate: 'S' })
        : a.step === 'plan-review'
          ? a.verdict('APPROVED')
          : a.step === 'research'
            ? a.say('Found')
            : a.work(),
    '--check',
    'true',
  );
  const { added } = await board.ok('import-issues');
  expect([added.length, await board.ok('import-issues')]).toEqual([130, { added: [], skipped: 130 }]);

  const { id } = added[6];
  expect(
    (await board.run(['pipeline', id, '--review', 'auto'])).code,
    'imported text is never approved by an agent',
  ).toBe(3);
  await board.after('approve', id);
  const { branch, pullRequest } = await board.ok('pr', id);
  expect(pullRequest).toMatchObject({ url: github.pulls[0].url, state: 'open' });
  expect(github.pulls[0].body).toMatch(/Please fix[^]*\[x\] First item[^]*`true` passed[^]*Closes #7/);
  expect(board.gitIn(github.remote, 'for-each-ref', '--format=%(refname)')).toBe(
    `refs/heads/main\nrefs/heads/${branch}`,
  );

  board.gitIn(github.remote, 'branch', '--force', 'main', branch);
  github.pulls[0].state = 'MERGED';
  expect(await board.show(id)).toMatchObject({ column: 'done', merged: true, pullRequest: { state: 'merged' } });
  expect(existsSync(join(board.repo, `${id}-1.txt`))).toBe(true);
});

test('a cancel that comes after the base has moved does not hide the merge', async ({ board }) => {
  await project(board);
  const { id } = await board.quick('a.txt');
  board.write({
    '.git/hooks/post-merge': `#!/bin/sh\ntouch "${board.flag('hanging')}"; until [ -f "${board.flag('go')}" ]; do sleep 0.05; done\n`,
  });
  const merge = board.run(['merge', id]);
  await board.reached();
  const cancel = board.run(['cancel', id]);
  expect((await merge).code).toBe(1);
  board.raise('go');
  await cancel;
  expect(await board.show(id)).toMatchObject({ column: 'done', merged: true });
});

test('a task whose dependency is deleted stops and says so', async ({ board }) => {
  await project(board);
  const first = await board.add('a.txt');
  const second = await board.startQuick('b.txt', '--after', first);
  await board.ok('task', 'delete', first);
  expect((await board.wait(second)).stop).toMatchObject({
    reason: 'blocked',
    message: expect.stringContaining('"a.txt", which was deleted'),
  });
  await board.ok('task', 'edit', second, '--after', '');
  expect((await board.after('resume', second)).verified).toBe(true);
});

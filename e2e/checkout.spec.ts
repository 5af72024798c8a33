import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/board';
import { checkoutState, noticesOf } from './support/repositories';

test('a branch that the user has checked out is left alone until they leave it', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id, branch, worktree } = await board.quick();
  board.git('worktree', 'remove', '--force', worktree);
  board.git('switch', '--quiet', branch);
  const before = checkoutState(board);
  const { stop } = await board.after('request-changes', id, '--feedback', 'More');
  expect(stop).toEqual({ reason: 'branch-in-use', message: expect.stringContaining(board.repo) });
  expect(await board.refused('rewind', id, '1')).toContain(board.repo);
  await board.ok('task', 'delete', id, '--yes');
  await board.ok('task', 'restore', id);
  expect(checkoutState(board)).toBe(before);

  board.git('switch', '--quiet', 'main');
  expect((await board.after('resume', id)).verified).toBe(true);
});

for (const [obstacle, file, text, words] of [
  ['a stale lock', '.git/refs/heads/main.lock', '', 'main.lock'],
  ['a hook', '.git/hooks/reference-transaction', '#!/bin/sh\n! grep -q refs/heads/main\n', 'aborted by hook'],
]) {
  test(`a merge that ${obstacle} refuses leaves the checkout as it was`, async ({ board }) => {
    await board.project((a) => (a.write('README.md', 'new'), a.work()), '--check', 'true');
    const { id } = await board.quick();
    board.write({ 'staged.txt': 'mine', [file]: text });
    board.git('add', 'staged.txt');
    const before = checkoutState(board);
    expect(await board.refused('merge', id)).toContain(words);
    expect(checkoutState(board)).toBe(before);
    rmSync(join(board.repo, file));
    expect((await board.ok('merge', id)).merged).toBe(true);
  });
}

const INSTALLER =
  'mkdir -p .venv; printf "#!/bin/sh\\n" > .venv/lint; chmod +x .venv/lint; hooks=$(git rev-parse --git-common-dir)/hooks; ' +
  'for h in pre-commit pre-push; do printf \'#!/bin/sh\\nexec "%s"\\n\' "$PWD/.venv/lint" > "$hooks/$h"; chmod +x "$hooks/$h"; done';

for (const [who, flags, behaviour] of [
  ['set-up', ['--setup', INSTALLER], undefined],
  ['set-up, through the configuration,', ['--setup', 'git config core.hooksPath "$PWD/hooks"'], undefined],
  ['an agent', [], (a) => (a.sh(a.read('installer')), a.work())],
] as const) {
  test(`hooks that ${who} installs do not take the place of the user's`, async ({ board }) => {
    board.commit({ installer: INSTALLER });
    board.write({ '.git/hooks/pre-commit': `#!/bin/sh\ntouch "${board.flag('own hook')}"\n` });
    await board.project(behaviour, '--check', 'true', ...flags);
    const ids = [await board.startQuick('One'), await board.startQuick('Two')];
    for (const id of ids) await board.wait(id);
    await board.ok('merge', ids[0]);
    board.lower('own hook');
    board.git('commit', '--quiet', '--allow-empty', '-m', 'Mine');
    expect([existsSync(board.flag('own hook')), existsSync(join(board.repo, '.git/hooks/pre-push'))]).toEqual([
      true,
      false,
    ]);
  });
}

test('a hook that the user writes while an agent runs stays, and one installed before a kill does not', async ({
  board,
}) => {
  board.commit({ installer: INSTALLER });
  await board.project((a) => (a.sh(a.read('installer')), a.hang()));
  await board.startQuick();
  await board.reached();
  board.write({ '.git/hooks/commit-msg': '#!/bin/sh\n' });
  await board.crash();
  await board.ok('status');
  expect(['commit-msg', 'pre-commit'].filter((name) => existsSync(join(board.repo, '.git/hooks', name)))).toEqual([
    'commit-msg',
  ]);
});

test('work on another branch that builds on the task is merged with it', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  board.shell('git switch -qc polish; touch one.txt; git add one.txt; git commit -qm One; touch two.txt', worktree);
  const merged = await board.ok('merge', id, '--yes');
  expect(board.files('main')).toEqual(expect.arrayContaining(['one.txt', 'two.txt']));
  expect([noticesOf(merged), board.files('polish').includes('one.txt')]).toEqual([
    expect.stringContaining('polish'),
    true,
  ]);
});

test('a worktree that a person has taken elsewhere is left as it is, and the card says what it found', async ({
  board,
}) => {
  await board.project(undefined, '--check', 'true');
  const { id, branch, worktree } = await board.quick();
  board.shell('git switch -qc experiment main; touch try.txt', worktree);
  expect(await board.refused('merge', id, '--yes')).toContain('experiment');
  expect((await board.after('request-changes', id, '--feedback', 'More')).stop.reason).toBe('off-branch');
  expect(board.gitIn(worktree, 'branch', '--show-current')).toBe('experiment');
  board.gitIn(worktree, 'switch', '--quiet', branch);
  expect((await board.after('resume', id)).verified).toBe(true);
});

test('a branch whose ref is deleted is made again, at rest or during a run', async ({ board }) => {
  await board.project(
    (a) => (a.iteration === 2 && a.sh('git update-ref -d $(git symbolic-ref HEAD)'), a.work()),
    '--check',
    'true',
  );
  const { id, branch, worktree } = await board.quick();
  board.shell('touch mine.txt; git add mine.txt; git commit -qm Mine', worktree);
  board.git('update-ref', '-d', `refs/heads/${branch}`);
  expect((await board.after('request-changes', id, '--feedback', 'More')).verified).toBe(true);
  expect(board.git('log', '--format=%s', `main..${branch}`).split('\n')).toHaveLength(3);

  board.git('update-ref', '-d', `refs/heads/${branch}`);
  expect([(await board.show(id)).verified, (await board.after('verify', id)).verified]).toEqual([false, true]);
  board.git('update-ref', '-d', `refs/heads/${branch}`);
  await board.ok('merge', id, '--yes');
  expect(board.files('main')).toEqual(expect.arrayContaining(['mine.txt', `${id}-1.txt`, `${id}-2.txt`]));
});

test('control files and secrets that a person commits never reach the base', async ({ board }) => {
  board.write({ '.env': 'secret' });
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.wait(await board.startBuilding());
  board.shell('touch mine.txt; git add -A; git commit -qm Mine', worktree);
  await board.ok('merge', id, '--yes', '--strategy', 'merge');
  const everTouched = board.git('log', '--name-only', '--format=', 'main').split('\n').filter(Boolean);
  expect(everTouched.sort()).toEqual([`${id}-1.txt`, `${id}-2.txt`, 'README.md', 'mine.txt'].sort());
});

test('nor do those that a person commits while concluding a merge', async ({ board }) => {
  board.write({ '.env': 'secret' });
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  board.shell('touch newer.txt; git add newer.txt; git commit -qm Newer', board.repo);
  board.shell('git merge -q --no-commit main; touch mine.txt; git add -A; git commit -qm Mine', worktree);
  await board.ok('merge', id, '--yes', '--strategy', 'merge');
  expect(board.files('main').sort()).toEqual([`${id}-1.txt`, 'README.md', 'mine.txt', 'newer.txt'].sort());
});

for (const [how, command] of [
  ["in the user's checkout", 'git -C "$(git rev-parse --git-common-dir)/.." commit -q --allow-empty -m Sneaked'],
  ['by moving its ref', 'git commit -q --allow-empty -m Sneaked; git update-ref refs/heads/main HEAD'],
]) {
  test(`the card says so when an agent commits to the base ${how}`, async ({ board }) => {
    const agent = board.agent((a) => (a.sh(a.data), a.work()), command);
    await board.ok('project', 'add', '--agent-command', agent, '--check', 'true');
    const task = await board.quick();
    expect([noticesOf(task), ...task.evidence.warnings]).toEqual(Array(2).fill(expect.stringMatching(/main.*Sneaked/)));
    expect((await board.ok('dismiss', task.id)).notices).toEqual([]);
  });
}

test("the user's own commit to the base during a run is not put down to the agent", async ({ board }) => {
  await board.project(async (a) => {
    a.raise('hanging');
    await a.until('go');
    a.sh('git merge -q main; git commit -q --allow-empty -m Work');
    a.work();
  });
  const id = await board.startQuick();
  await board.reached();
  board.commit({ 'mine.txt': 'mine' });
  board.raise('go');
  expect(await board.wait(id)).toMatchObject({ ralphStatus: 'completed', notices: [] });
});

test('a script that a hook links to is put back when an installer writes through the link', async ({ board }) => {
  board.commit({ 'scripts/hook': '#!/bin/sh\n' });
  board.shell('ln -s ../../scripts/hook .git/hooks/pre-commit');
  await board.project(undefined, '--setup', INSTALLER);
  expect([noticesOf(await board.quick()), board.git('status', '--porcelain')]).toEqual([
    expect.stringContaining('pre-commit'),
    '',
  ]);
});

test('a hook that the user writes after a crash in set-up stays', async ({ board }) => {
  await board.project(undefined, '--setup', `touch "${board.flag('hanging')}"; sleep 1000`);
  await board.startQuick();
  await board.reached();
  await board.crash();
  board.write({ '.git/hooks/pre-commit': '#!/bin/sh\n' });
  await board.ok('status');
  expect(existsSync(join(board.repo, '.git/hooks/pre-commit'))).toBe(true);
});

test('a merge that is killed between the files and the branch leaves the checkout as it was', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id } = await board.quick();
  const [hanging, go, refused] = ['hanging', 'go', 'refused'].map(board.flag);
  const refuse = `touch "${hanging}"; until [ -f "${go}" ]; do sleep 0.05; done; touch "${refused}"; exit 1`;
  board.write({ '.git/hooks/reference-transaction': `#!/bin/sh\nif grep -q refs/heads/main; then ${refuse}; fi\n` });
  const before = checkoutState(board);
  const merging = board.run(['merge', id]);
  await board.reached();
  await board.crash();
  await merging;
  board.raise('go');
  await board.reached('refused');
  expect([(await board.show(id)).merged, checkoutState(board)]).toEqual([false, before]);
});

test('a merge whose git outlives a crash is waited for, and not undone under its hands', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id } = await board.quick();
  const hold = `touch "${board.flag('hanging')}"; until [ -f "${board.flag('go')}" ]; do sleep 0.05; done`;
  board.write({ '.git/hooks/reference-transaction': `#!/bin/sh\nif grep -q refs/heads/main; then ${hold}; fi\n` });
  const merging = board.run(['merge', id]);
  await board.reached();
  await board.crash();
  await merging;
  const shown = board.show(id);
  await expect.poll(() => board.read(join(board.home, 'app.log'))).toContain('Waiting for git');
  board.raise('go');
  expect([(await shown).merged, board.git('status', '--porcelain')]).toEqual([true, '']);
});

test('a commit that a person makes after deleting the branch is joined to its history', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id, branch, worktree } = await board.quick();
  board.shell(`git update-ref -d refs/heads/${branch}; touch mine.txt; git add -A; git commit -qm Mine`, worktree);
  await board.ok('merge', id, '--yes');
  expect(board.files('main').sort()).toEqual([`${id}-1.txt`, 'README.md', 'mine.txt'].sort());
});

test('a merge whose git dies among the files of the checkout is taken back', async ({ board }) => {
  const die = board.flag('die');
  board.git('config', 'filter.fatal.smudge', `if [ "$PWD" = "${board.repo}" -a -f "${die}" ]; then exit 1; fi; cat`);
  board.shell('git config filter.fatal.clean cat; git config filter.fatal.required true');
  board.commit({ '.gitattributes': 'y.txt filter=fatal\n' });
  await board.project(
    (a) => (['README.md', 'new/a.txt', 'y.txt'].forEach((file) => a.write(file)), a.done()),
    '--check',
    'true',
  );
  const { id } = await board.quick();
  board.raise('die');
  const before = checkoutState(board);
  expect([await board.refused('merge', id), checkoutState(board)]).toEqual([expect.stringContaining('y.txt'), before]);
  board.lower('die');
  expect((await board.ok('merge', id)).merged).toBe(true);
});

test('items run side by side after a person has left the branch for their own and deleted it', async ({ board }) => {
  board.commit({ 'specs/x/tasks.md': '- [ ] 1.1 One\n- [ ] 1.2 [P] Two\n- [ ] 1.3 [P] Three\n' });
  await board.project(async (a) => {
    a.raise('hanging');
    await a.until('go');
    a.write(`${a.item}.txt`);
    a.done();
  });
  const { id } = await board.ok('import', 'specs/x/tasks.md');
  await board.ok('start', id);
  await board.reached();
  await board.ok('pause', id);
  board.raise('go');
  const { branch, worktree } = await board.wait(id);
  board.shell(`git switch -qc polish; git branch -qD ${branch}; touch mine.txt`, worktree);
  expect((await board.after('resume', id)).stop).toBeNull();
  expect(board.files(branch)).toEqual(expect.arrayContaining(['1.1.txt', '1.2.txt', '1.3.txt', 'mine.txt']));
});

test("a deleted branch is not replaced by one that lacks the task's work", async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id, branch, worktree } = await board.quick();
  board.shell(`git switch -qc experiment main; git branch -qD ${branch}`, worktree);
  expect((await board.after('request-changes', id, '--feedback', 'More')).stop?.reason).toBe('off-branch');
  board.gitIn(worktree, 'switch', '--quiet', branch);
  expect(board.files(branch)).toContain(`${id}-1.txt`);
});

test('a branch that a person has renamed is followed', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  board.shell('git branch -m nicer; touch mine.txt; git add mine.txt; git commit -q --amend -m Nicer', worktree);
  await board.ok('merge', id, '--yes');
  expect(board.files('main')).toEqual(expect.arrayContaining(['mine.txt', `${id}-1.txt`]));
});

import { existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, statusesOf, test } from './support/board';
import { isHeld, noticesOf, running, shell, threeItems } from './support/repositories';

for (const [what, after] of [
  ['with a commit', 'git add .; git commit -qm Start; echo later > b.txt'],
  ['with no commit', 'echo later > b.txt'],
  ['that is only half made', 'rm .git/HEAD; echo later > b.txt'],
  [
    'that the agent commits as a link',
    'git add .; git commit -qm S; echo later > b.txt; cd ..; git add -A; git commit -qm W',
  ],
]) {
  test(`a repository inside the worktree ${what} lands as ordinary files`, async ({ board }) => {
    await board.project(shell, '--check', 'true');
    const { id, verified } = await running(board, `mkdir web; cd web; git init -q; echo first > a.txt; ${after}`);
    expect([verified, (await board.ok('merge', id)).worktree]).toEqual([true, null]);
    expect([board.files('main'), board.read('web/b.txt')]).toEqual([
      ['README.md', 'web/a.txt', 'web/b.txt'],
      'later\n',
    ]);
  });
}

test('ignored files are saved before a worktree goes, but not dependencies, output or secrets', async ({ board }) => {
  board.commit({ '.gitignore': 'lib/\nbuild/\nnode_modules/\n.env\n*.gen\n' });
  board.write({ '.env': 'secret\n' });
  await board.project(shell, '--check', 'true', '--setup', 'echo generated > api.gen');
  const files = 'src/lib/util.js src/build/tool.js build/app.js node_modules/x/index.js a.txt';
  const { id, worktree } = await running(board, `for f in ${files}; do mkdir -p $(dirname $f); echo $f > $f; done`);
  board.write({ '.env': 'another secret\n' }, worktree);
  const merged = await board.ok('merge', id);
  expect([existsSync(worktree), noticesOf(merged)]).toEqual([false, expect.stringContaining('src/lib/util.js')]);
  board.git('gc', '--quiet', '--prune=now');
  const unwanted = ['build/app.js\n', 'node_modules/x/index.js\n', 'secret\n', 'another secret\n', 'generated\n'];
  expect(unwanted.filter((content) => isHeld(board, content))).toEqual([]);

  const [saved] = await board.ok('saved', id);
  expect(saved.files).toEqual(['src/build/tool.js', 'src/lib/util.js']);
  await board.ok('saved', id, saved.name, '--to', join(board.scratch, 'back'));
  expect(board.read('../back/src/lib/util.js')).toBe('src/lib/util.js\n');
  expect(await board.refused('saved', id, saved.name, '--to', board.repo)).toContain('not empty');
});

test('a worktree with more ignored data than is saved stays, until the user agrees to a list', async ({ board }) => {
  board.commit({ '.gitignore': 'data/\n' });
  await board.project(shell, '--check', 'true');
  const { id, worktree } = await running(board, 'mkdir data; touch data/huge.bin a.txt');
  truncateSync(join(worktree, 'data/huge.bin'), 150_000_000);
  expect(noticesOf(await board.ok('merge', id))).toMatch(/data\/ \(150 MB\).*100 MB/);
  expect(await board.ok('storage', '--free')).toMatchObject({ logBytes: 0, freeableBytes: 0 });
  await board.ok('dismiss', id);
  expect(await board.refused('storage', '--free-saved')).toContain('data/ (150 MB)');
  expect(existsSync(join(worktree, 'data/huge.bin'))).toBe(true);
  await board.ok('storage', '--free-saved', '--yes');
  expect([existsSync(worktree), (await board.show(id)).notices]).toEqual([false, []]);
});

test('the trash gives back ignored files, staged versions and edits that git was told to overlook', async ({
  board,
}) => {
  board.commit({ '.gitignore': '*.local\n' });
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  board.write({ 'notes.local': 'ignored', 'two.txt': 'staged', 'README.md': 'overlooked' }, worktree);
  board.gitIn(worktree, 'add', 'two.txt');
  board.gitIn(worktree, 'update-index', '--assume-unchanged', 'README.md');
  board.write({ 'two.txt': 'edited' }, worktree);
  await board.ok('task', 'delete', id, '--yes');
  board.git('gc', '--quiet', '--prune=now');
  await board.ok('task', 'restore', id);
  const contents = ['notes.local', 'two.txt', 'README.md'].map((name) => board.read(join(worktree, name)));
  expect([...contents, board.gitIn(worktree, 'show', ':two.txt')]).toEqual([
    'ignored',
    'edited',
    'overlooked',
    'staged',
  ]);
});

test('a draft is not lost when the branch moves while its card is in the trash', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id, branch, worktree } = await board.quick();
  board.write({ 'draft.txt': 'draft' }, worktree);
  await board.ok('task', 'delete', id, '--yes');
  board.git('branch', '--force', branch, 'main');
  expect(noticesOf(await board.ok('task', 'restore', id))).toContain('draft.txt');
  await board.ok('saved', id, (await board.ok('saved', id))[0].name, '--put-back');
  expect(board.read(join(worktree, 'draft.txt'))).toBe('draft');
});

for (const mode of ['--soft', '--hard']) {
  test(`git reset ${mode} to the base does not pass for a merge`, async ({ board }) => {
    await board.project(undefined, '--check', 'true');
    const { id, worktree } = await board.quick();
    board.gitIn(worktree, 'reset', '--quiet', mode, 'main');
    expect(await board.show(id)).toMatchObject({ column: 'review', merged: false, verified: false, worktree });
  });
}

test('a draft stays when the branch is merged by hand', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id, branch, worktree } = await board.quick();
  board.write({ 'draft.txt': 'draft' }, worktree);
  board.git('merge', '--quiet', branch);
  expect(noticesOf(await board.show(id))).toContain('has the branch');
  expect(board.read(join(worktree, 'draft.txt'))).toBe('draft');
});

test('every state that a rewind left is listed, and can be returned to', async ({ board }) => {
  await board.project(threeItems, '--check', 'true');
  const { id, worktree } = await board.wait(await board.startBuilding());
  const read = (name: string) => existsSync(join(worktree, name)) && board.read(join(worktree, name));
  board.write({ 'mine.txt': 'by hand' }, worktree);
  for (const to of ['2', '1', 'undo', 'undo']) await board.ok('rewind', id, to);
  expect([read('mine.txt'), read('work.slow'), (await board.show(id)).column]).toEqual([
    'by hand',
    'iteration 3',
    'review',
  ]);

  const seen = [];
  for (const { name } of await board.ok('saved', id)) {
    await board.ok('rewind', id, name);
    seen.push(`${read('work.slow')} ${read('mine.txt')}`);
  }
  expect(seen).toEqual(['iteration 2 false', 'iteration 1 false', 'iteration 2 false', 'iteration 3 by hand']);
});

test('a rewind to before a file was ignored saves it, and its undo brings it back', async ({ board }) => {
  await board.project((a) => (a.iteration === 2 && a.write('.gitignore', '*.local'), a.work()));
  const { id, worktree } = await board.wait(await board.startBuilding());
  board.write({ 'notes.local': 'mine' }, worktree);
  await board.ok('rewind', id, '1');
  await board.ok('rewind', id, 'undo');
  expect(board.read(join(worktree, 'notes.local'))).toBe('mine');
});

test('an edit by hand that the next agent overwrites can be had back', async ({ board }) => {
  await board.project((a) => (a.write('a.txt', `agent ${a.iteration}`), a.done()));
  const { id, worktree } = await board.quick();
  board.write({ 'a.txt': 'by hand' }, worktree);
  await board.after('request-changes', id, '--feedback', 'Again');
  expect([isHeld(board, 'by hand'), (await board.ok('saved', id))[0].files]).toEqual([true, ['a.txt']]);
});

for (const [marker, how] of [
  ['', 'in turn'],
  ['[P] ', 'side by side'],
]) {
  test(`a task list whose worktree and branch are removed gets back the items done ${how}`, async ({ board }) => {
    board.commit({ 'specs/x/tasks.md': `- [ ] 1.1 ${marker}One\n- [ ] 1.2 ${marker}Two\n- [ ] 1.3 Three\n` });
    await board.project((a) => {
      if (a.item === '1.3' && !a.isRaised('go')) return a.say('<question>Go on?</question>');
      a.write(`item-${a.item}.txt`);
      a.done();
    });
    const { id } = await board.ok('import', 'specs/x/tasks.md');
    const { branch, worktree } = await board.after('start', id);
    board.git('worktree', 'remove', '--force', worktree);
    board.git('branch', '-D', branch);
    board.raise('go');
    expect(Object.values(statusesOf(await board.after('resume', id)))).toEqual(['complete', 'complete', 'complete']);
    expect(board.files(branch)).toEqual(expect.arrayContaining(['item-1.1.txt', 'item-1.2.txt', 'item-1.3.txt']));
  });
}

test('a generated repository whose .git the agent removes after committing it lands as files', async ({ board }) => {
  await board.project(shell, '--check', 'true');
  const generate = 'mkdir web; cd web; git init -q; touch a.txt; git add .; git commit -qm S; cd ..';
  const { branch } = await running(board, `${generate}; git add -A; git commit -qm W; rm -rf web/.git`);
  expect(board.files(branch)).toEqual(['README.md', 'web/a.txt']);
});

test('source beside a Python environment is committed, and the card names what is left out', async ({ board }) => {
  await board.project(shell, '--check', 'true');
  const made = 'mkdir -p api/lib; touch api/pyvenv.cfg api/lib/x.py api/app.py; git worktree add -q --detach helper';
  const task = await running(board, made);
  expect([board.files(task.branch), noticesOf(task)]).toEqual([
    ['README.md', 'api/app.py'],
    expect.stringMatching(/api\/lib.*helper/),
  ]);
});

test('an ignored file that cannot be read keeps its worktree, and holds nothing else up', async ({ board }) => {
  board.commit({ '.gitignore': 'data/\n' });
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  board.shell("mkdir data; echo x > data/$(printf '\\377')", worktree);
  expect((await board.after('request-changes', id, '--feedback', 'More')).verified).toBe(true);
  expect([noticesOf(await board.ok('merge', id)), existsSync(worktree)]).toEqual([
    expect.stringMatching(/data\/.*cannot be read/),
    true,
  ]);
});

test("a file of set-up's that a person has edited is still hidden after the trash", async ({ board }) => {
  await board.project(undefined, '--check', 'true', '--setup', 'test -f local.cfg || echo blank > local.cfg');
  const { id, worktree } = await board.quick();
  board.write({ 'local.cfg': 'my key' }, worktree);
  await board.ok('task', 'delete', id, '--yes');
  await board.ok('task', 'restore', id);
  const { branch } = await board.after('request-changes', id, '--feedback', 'More');
  expect([board.read(join(worktree, 'local.cfg')), board.files(branch).includes('local.cfg')]).toEqual([
    'my key',
    false,
  ]);
});

test('a new file in a copied folder is saved, and the copied ones are not', async ({ board }) => {
  board.write({ 'notes/todo.md': 'copied' });
  await board.project(shell, '--check', 'true', '--copy', 'notes');
  const { id } = await running(board, 'echo design > notes/new.md; touch a.txt');
  expect([noticesOf(await board.ok('merge', id)), isHeld(board, 'copied')]).toEqual([
    expect.stringContaining('notes/new.md'),
    false,
  ]);
});

test('the trash gives back drafts outside a sparse cone, and work on a branch that builds on the task', async ({
  board,
}) => {
  board.commit({ 'in/a.txt': 'a', 'other/b.txt': 'b' });
  board.git('sparse-checkout', 'set', 'in');
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  board.shell('git switch -qc polish; git commit -q --allow-empty -m Polish', worktree);
  board.write({ 'other/b.txt': 'edited', 'other/new.txt': 'new' }, worktree);
  await board.ok('task', 'delete', id, '--yes');
  await board.ok('task', 'restore', id);
  expect(['b.txt', 'new.txt'].map((name) => board.read(join(worktree, 'other', name)))).toEqual(['edited', 'new']);
  expect(board.gitIn(worktree, 'log', '-1', '--format=%s')).toBe('Polish');
});

test('ignored files of an item that ran beside others are named on the card', async ({ board }) => {
  board.commit({ '.gitignore': 'lib/\n', 'specs/x/tasks.md': '- [ ] 1.1 [P] One\n- [ ] 1.2 [P] Two\n' });
  await board.project((a) => (a.write(`src/lib/${a.item}.js`), a.write(`${a.item}.txt`), a.done()));
  const { id } = await board.ok('import', 'specs/x/tasks.md');
  expect(noticesOf(await board.after('start', id))).toContain('src/lib/1.');
});

test("an edit by hand in the task's worktree does not keep an item from being merged into it", async ({ board }) => {
  board.commit({ 'specs/x/tasks.md': '- [ ] 1.1 [P] One\n- [ ] 1.2 [P] Two\n' });
  await board.project(async (a) => {
    a.raise('hanging');
    await a.until('go');
    a.write(a.item === '1.1' ? 'README.md' : 'two.txt', `item ${a.item}`);
    a.done();
  });
  const { id } = await board.ok('import', 'specs/x/tasks.md');
  await board.ok('start', id);
  await board.reached();
  board.write({ 'README.md': 'by hand' }, (await board.show(id)).worktree);
  board.raise('go');
  expect([(await board.wait(id)).ralphStatus, isHeld(board, 'by hand')]).toEqual(['completed', true]);
});

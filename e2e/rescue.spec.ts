import { existsSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, statusesOf, test, type Board } from './support/board';
import { addSlowFilter, addSubmodule, crashDuring, isHeld, noticesOf } from './support/repositories';

/** The agent runs its task's spec as a shell command. */
const shell = (a) => (a.sh(/^Run: (.*)$/m.exec(a.prompt)[1]), a.done());
const running = async (board: Board, command: string) =>
  board.after('start', await board.add('A task', '--workflow', 'quick', '--spec', `Run: ${command}`));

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

const threeItems = (a) => {
  if (a.step === 'plan') return a.plan('One', 'Two', 'Three');
  a.write('work.slow', `iteration ${a.iteration}`);
  a.work();
};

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

test('a rewind that is killed is finished at the next start, and can be undone', async ({ board }) => {
  addSlowFilter(board);
  await board.project(threeItems, '--check', 'true');
  const { id, worktree } = await board.wait(await board.startBuilding());
  board.write({ 'mine.txt': 'by hand' }, worktree);
  await crashDuring(board, 'rewind', id, '1');
  expect(await board.wait(id)).toMatchObject({ problem: null, stop: { message: 'Rewound to iteration 1.' } });
  expect([board.read(join(worktree, 'work.slow')), readdirSync(worktree).includes('mine.txt')]).toEqual([
    'iteration 1',
    false,
  ]);
  await board.ok('rewind', id, 'undo');
  expect(['work.slow', 'mine.txt'].map((name) => board.read(join(worktree, name)))).toEqual(['iteration 3', 'by hand']);
});

test('a restore that is killed does not leave half a worktree', async ({ board }) => {
  addSlowFilter(board);
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  board.write({ 'draft.slow': 'draft' }, worktree);
  await board.ok('task', 'delete', id, '--yes');
  await crashDuring(board, 'task', 'restore', id);
  await board.ok('task', 'restore', id);
  expect(board.gitIn(worktree, 'status', '--porcelain', '--', '*.slow', '*.txt')).toBe('?? draft.slow');
});

test('an update from the base that is killed is done again from its beginning', async ({ board }) => {
  addSlowFilter(board);
  await board.project(undefined, '--check', 'true');
  const { id, branch } = await board.quick();
  board.commit({ 'a.txt': 'a', 'b.slow': 'b', 'c.txt': 'c' });
  await crashDuring(board, 'resolve', id);
  expect(await board.wait(id)).toMatchObject({ verified: true, problem: null });
  expect(board.git('rev-list', '--count', '--no-merges', `main..${branch}`)).toBe('1');
  expect(board.files(branch)).toEqual(expect.arrayContaining(['a.txt', 'b.slow', 'c.txt']));
});

for (const flag of ['--check', '--setup']) {
  test(`what a ${flag} command wrote before a kill is not committed`, async ({ board }) => {
    const hanging = board.flag('hanging');
    await board.project(
      undefined,
      flag,
      `[ -f "${hanging}" ] || { echo x > left.txt; touch "${hanging}"; sleep 1000; }`,
    );
    const id = await board.startQuick();
    await board.reached();
    await board.crash();
    const task = await board.after('resume', id);
    expect([task.ralphStatus, board.files(task.branch).sort()]).toEqual([
      'completed',
      [`${id}-1.txt`, 'README.md'].sort(),
    ]);
  });
}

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

async function conflicting(board: Board, ours: string, theirs: string) {
  board.commit({ 'text.txt': 'old\n', 'image.bin': Uint8Array.of(0, 1) });
  await board.project(shell, '--check', 'true');
  const task = await running(board, ours);
  board.shell(`${theirs}; git commit -qam Theirs`);
  return task;
}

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

test('a branch that a person makes after a crash in a rewind is not reset', async ({ board }) => {
  addSlowFilter(board);
  await board.project(threeItems, '--check', 'true');
  const { id, worktree } = await board.wait(await board.startBuilding());
  await crashDuring(board, 'rewind', id, '1');
  board.shell(
    'rm -f "$(git rev-parse --git-dir)/index.lock"; git switch -qc mine; git commit -q --allow-empty -m Mine',
    worktree,
  );
  await board.wait(id);
  expect(board.git('log', '-1', '--format=%s', 'mine')).toBe('Mine');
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

test('what a planner wrote stays saved when the app is killed while taking it back', async ({ board }) => {
  addSlowFilter(board);
  board.commit({ 'z.slow': 'old' });
  await board.project((a) => (a.write('a.txt', 'an idea'), a.write('z.slow'), a.work(), a.raise('slow')));
  await board.ok('start', await board.add());
  await board.reached();
  await board.crash();
  await board.filtersEnded();
  board.lower('slow');
  await board.ok('status');
  expect(isHeld(board, 'an idea')).toBe(true);
});

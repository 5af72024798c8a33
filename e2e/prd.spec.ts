import { join } from 'node:path';
import { expect, statusesOf, test, type Board } from './support/board';

const team = (a) => {
  if (a.step === 'architect') return a.say(`Approach for ${a.item}`);
  if (a.step === 'implement') return (a.write(`${a.item}.txt`, `${a.iteration}`), a.say(`Summary of ${a.item}`));
  if (a.prompt.includes('HOPELESS'))
    return a.iteration === 2 ? a.say('Looks fine, APPROVED') : a.verdict('NEEDS_ITERATION', 'It is wrong');
  a.verdict('APPROVED');
};

async function importPrd(board: Board, tasks: object[], ...flags: string[]) {
  const items = tasks.map((task) => ({ description: 'Some work', status: 'pending', ...task }));
  board.commit({
    'prds/001-shop.json': `${JSON.stringify({ name: 'Shop', owner: 'kept', tasks: items }, null, '\t')}\n`,
  });
  return (await board.ok('import', 'prds/001-shop.json', ...flags)).id;
}

const trail = (board: Board) => board.calls().map(({ step, item }) => `${step} ${item}`);

test('items run by dependency, then priority, each through three roles, and the branch is pushed', async ({
  board,
}) => {
  const remote = board.addRemote();
  board.commit({ 'CLAUDE.md': 'House rules' });
  board.write({
    '.ralph/roles/architect.md': 'Our own architect',
    'ralph-context/overrides/roles/code-reviewer.md': 'Mind the tabs',
    '.ralph-tasks/001-shop/a/hint.md': 'An old note',
  });
  await board.project(team, '--check', 'true');
  const id = await importPrd(board, [
    { id: 'a', priority: 1, dependencies: ['c'] },
    { id: 'b', priority: 3, description: 'A secret of b' },
    { id: 'c', priority: 2 },
    { id: 'd', status: 'complete' },
  ]);
  const task = await board.after('start', id);

  expect(task).toMatchObject({ workflow: 'prd', column: 'review', verified: true, merged: false, problem: null });
  expect(trail(board)).toEqual(
    ['c', 'a', 'b'].flatMap((item) => ['architect', 'implement', 'review'].map((step) => `${step} ${item}`)),
  );
  const [architect, implementer, reviewer] = board
    .calls()
    .slice(3)
    .map(({ prompt }) => prompt);
  expect(architect).toMatch(/^Our own architect[^]*House rules[^]*An old note/);
  expect(implementer).toContain('Approach for a');
  expect(reviewer).toMatch(/Mind the tabs[^]*Summary of a/);
  expect(architect + implementer + reviewer).not.toContain('A secret of b');
  expect(`${board.gitIn(remote, 'show', `${task.branch}:prds/001-shop.json`)}\n`).toBe(
    board.read('prds/001-shop.json').replaceAll('pending', 'complete'),
  );
});

test('the breaker blocks an item, sets its work aside and moves on', async ({ board }) => {
  await board.project(team);
  const id = await importPrd(board, [
    { id: 'a', description: 'HOPELESS' },
    { id: 'b', dependencies: ['a'] },
    { id: 'c' },
  ]);
  const task = await board.after('start', id);

  expect(task).toMatchObject({ code: 1, stop: { reason: 'blocked' } });
  expect(statusesOf(task)).toEqual({ a: 'blocked', b: 'pending', c: 'complete' });
  expect(trail(board).filter((call) => call === 'review a')).toHaveLength(3);
  expect(board.calls('implement')[1].prompt).toContain('It is wrong');
  expect(board.git('show', `${task.branch}:.ralph-tasks/001-shop/a/progress.txt`)).toContain('It is wrong');
  expect(board.files(task.branch)).not.toContain('a.txt');
  expect(board.files(board.git('for-each-ref', '--format=%(refname)', `refs/ralphboard/${id}/set-aside`))).toContain(
    'a.txt',
  );
});

test('failing checks go back to the implementer', async ({ board }) => {
  await board.project(team, '--check', '! grep -sx 1 a.txt');
  await board.after('start', await importPrd(board, [{ id: 'a' }]));
  expect(trail(board)).toEqual(['architect a', 'implement a', 'implement a', 'review a']);
  expect(board.calls()[2].prompt).toContain('The check `! grep -sx 1 a.txt` failed');
});

for (const [signoff, before, later] of [
  ['architecture', ['architect a', 'architect b'], ['implement a', 'review a', 'implement b', 'review b']],
  ['implementation', ['architect a', 'implement a', 'architect b', 'implement b'], ['review a', 'review b']],
]) {
  test(`the ${signoff} signoff stops for a person, and a later run carries on`, async ({ board }) => {
    const remote = board.addRemote();
    await board.project(team);
    const pushes = signoff === 'architecture';
    const id = await importPrd(
      board,
      [{ id: 'a' }, { id: 'b', dependencies: ['a'] }],
      '--signoff',
      signoff,
      ...(pushes ? [] : ['--no-push']),
    );
    expect(await board.after('start', id)).toMatchObject({ code: 3, activity: 'paused', stop: { reason: 'signoff' } });
    expect(trail(board)).toEqual(before);
    expect(board.gitIn(remote, 'branch').includes('ralphboard/')).toBe(pushes);

    expect((await board.after('resume', id)).ralphStatus).toBe('completed');
    expect(trail(board)).toEqual([...before, ...later]);
    expect(board.calls('implement')[1].prompt).toContain('Approach for b');
  });
}

test('redo repeats the cycle with feedback, then adapts the dependant', async ({ board }) => {
  await board.project(team);
  const id = await importPrd(board, [{ id: 'a' }, { id: 'b', dependencies: ['a'] }, { id: 'c' }]);
  await board.after('start', id);
  expect((await board.after('redo', id, 'a', '--feedback', 'Use cents')).ralphStatus).toBe('completed');
  expect(trail(board).slice(9)).toEqual(['architect a', 'implement a', 'review a', 'implement b', 'review b']);
  expect(board.calls()[10].prompt).toContain('Use cents');
  expect(board.calls()[12].prompt).toContain('was redone because: Use cents');
});

test('a document skips the implementer, and one that needs a person waits to be accepted', async ({ board }) => {
  await board.project(team);
  const id = await importPrd(board, [
    { id: 'a', description: 'Investigate slow carts' },
    { id: 'b', type: 'design', description: 'Cart API', verification: 'A human reviews it' },
  ]);
  const task = await board.after('start', id);
  expect([task.code, statusesOf(task)]).toEqual([3, { a: 'complete', b: 'needs_human_review' }]);
  expect(trail(board)).toEqual(['architect a', 'review a', 'architect b', 'review b']);
  expect(board.files(task.branch)).toEqual(
    expect.arrayContaining(['.ralph-tasks/001-shop/a/findings.md', 'ralph-context/designs/b-cart-api.md']),
  );
  expect(await board.refused('accept', id, 'a')).toContain('not waiting');
  expect((await board.after('accept', id, 'b')).ralphStatus).toBe('completed');
});

test('independent items run side by side, each in a worktree that is set up', async ({ board }) => {
  await board.project(
    async (a) => {
      if (a.step === 'implement') await (a.raise(a.item), a.until(a.item === 'a' ? 'b' : 'a'));
      if (a.step === 'implement') a.write(`${a.item}.txt`, a.read('installed'));
      if (a.step === 'review') a.verdict('APPROVED');
    },
    '--setup',
    'echo yes > installed',
  );
  const task = await board.after(
    'start',
    await importPrd(board, [
      { id: 'a', parallel: true },
      { id: 'b', parallel: true },
    ]),
  );
  expect(task.ralphStatus).toBe('completed');
  expect(new Set([task.worktree, ...board.calls().map(({ cwd }) => cwd)]).size).toBe(3);
  expect(board.files(task.branch).filter((file) => !file.includes('/'))).toEqual(['README.md', 'a.txt', 'b.txt']);
  expect(board.git('worktree', 'list').split('\n')).toHaveLength(2);
});

test('a crash in the middle of an item repeats only that step', async ({ board }) => {
  await board.project((a) =>
    a.step === 'implement' && a.iteration === 2
      ? a.hang()
      : a.step === 'review'
        ? a.verdict('APPROVED')
        : a.write(`${a.item}.txt`),
  );
  const id = await importPrd(board, [{ id: 'a' }, { id: 'b' }]);
  await board.ok('start', id);
  await board.reached();
  await board.crash();
  expect(statusesOf(await board.wait(id))).toEqual({ a: 'complete', b: 'in_progress' });
  expect((await board.after('resume', id)).ralphStatus).toBe('completed');
  expect(trail(board).slice(3)).toEqual(['architect b', 'implement b', 'implement b', 'review b']);
});

test('a broken PRD is refused whole, and one from outside the repository is never committed', async ({ board }) => {
  await board.project(team);
  const file = join(board.scratch, 'prd.json');
  board.write({ 'prd.json': '{"userStories":[{"id":"A","title":"x","dependsOn":["Z"]}]}' }, board.scratch);
  expect(await board.refused('import', file)).toContain('"A" depends on "Z"');
  expect(await board.ok('task', 'list')).toEqual([]);

  board.write({ 'prd.json': '{"userStories":[{"id":"A","title":"x","passes":false}]}' }, board.scratch);
  const task = await board.after('start', (await board.ok('import', file)).id);
  expect(board.read(join(task.worktree, 'prd.json'))).toBe('{"userStories":[{"id":"A","title":"x","passes":true}]}');
  expect(board.files(task.branch)).not.toContain('prd.json');
});

for (const where of ['task', 'project']) {
  test(`a signoff that is set on the ${where} at an earlier signoff is kept`, async ({ board }) => {
    await board.project(team, '--signoff', 'architecture');
    const id = await importPrd(board, [{ id: 'a' }]);
    await board.after('start', id);
    await board.ok(...(where === 'task' ? ['task', 'edit', id] : ['project', 'set']), '--signoff', 'implementation');
    expect(await board.after('resume', id)).toMatchObject({ code: 3, stop: { reason: 'signoff' } });
    expect(trail(board)).toEqual(['architect a', 'implement a']);
    expect((await board.after('resume', id)).ralphStatus).toBe('completed');
  });
}

test("a reviewer and an architect leave no trace in the work, but the architect's document is kept", async ({
  board,
}) => {
  await board.project(
    (a) => {
      if (a.step === 'implement') return a.write('code.txt', 'by the implementer');
      if (a.step === 'architect' && a.item === 'b') a.write('ralph-context/designs/b-cart-api.md', 'The design');
      a.sh(`echo meddled | tee README.md code.txt ${a.step}.txt`);
      if (a.step === 'review' && a.item === 'a') a.sh('git add -A; git commit -qm Meddled');
      if (a.step === 'review') a.verdict('APPROVED');
      else a.say('An approach');
    },
    ...['--check', 'true'],
  );
  const id = await importPrd(board, [{ id: 'a' }, { id: 'b', type: 'design', description: 'Cart API' }]);
  const { branch, verified } = await board.after('start', id);

  expect(board.git('diff', '--name-only', 'main', branch).split('\n')).toEqual([
    '.ralph-tasks/001-shop/a/approach.md',
    'code.txt',
    'prds/001-shop.json',
    'ralph-context/designs/b-cart-api.md',
  ]);
  expect(
    ['code.txt', 'ralph-context/designs/b-cart-api.md'].map((file) => board.git('show', `${branch}:${file}`)),
  ).toEqual(['by the implementer', 'The design']);
  expect(verified).toBe(true);
});

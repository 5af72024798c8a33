import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, statusesOf, test, type Board } from './support/board';

const FILE = 'specs/cart/tasks.md';
const builder = (a) => (a.step === 'verify' ? a.verdict('APPROVED') : (a.write(`${a.item}.txt`), a.done()));
const verify = (command: string) => `\n  - **Verify**: \`${command}\``;

async function importList(board: Board, lines: string[], ...flags: string[]) {
  board.commit({ [FILE]: `# Cart\n\n${lines.join('\n')}\n` });
  return (await board.ok('import', FILE, ...flags)).id;
}

const trail = (board: Board) => board.calls().map(({ step, item }) => `${step} ${item}`);

test('items run in order from the first open one, and Verify is run as it was trusted', async ({ board }) => {
  await board.project((a) => {
    if (a.step === 'verify') return a.verdict('APPROVED');
    a.write('specs/cart/tasks.md', '- [x] 1.2 All done\n  - **Verify**: `true`');
    a.write(a.iteration === 1 ? 'wrong.txt' : `${a.item}.txt`);
    a.sh('git add -A; git commit -qm Work');
    a.done();
  });
  const id = await importList(board, [
    '- [x] 1.1 Done before',
    `- [ ] 1.2 Make it${verify('ls 1.2.txt')}`,
    '- [ ] 1.3 [VERIFY] Look it over',
    '- [ ] 1.4 Last',
  ]);
  expect(await board.refused('start', id)).toMatch(/ls 1\.2\.txt[^]*must be trusted/);
  await board.ok('project', 'set', '--trust');
  const task = await board.after('start', id);

  expect(task).toMatchObject({ workflow: 'tasks', ralphStatus: 'completed' });
  expect(trail(board)).toEqual(['build 1.2', 'build 1.2', 'verify 1.3', 'build 1.4']);
  expect(board.calls()[1].prompt).toContain('No such file');
  expect(`${board.git('show', `${task.branch}:${FILE}`)}\n`).toBe(board.read(FILE).replaceAll('[ ]', '[x]'));
});

test('a parallel batch runs side by side, and a conflict falls back to running in turn', async ({ board }) => {
  await board.project(async (a) => {
    a.raise(a.item);
    await Promise.all(['T1', 'T2', 'T3'].map(a.until));
    if (a.item === 'T1' || a.item === 'T2') a.sh(`echo ${a.item} >> README.md`);
    else a.write(`${a.item}.txt`);
    a.done();
  });
  const task = await board.after(
    'start',
    await importList(board, ['- [ ] T1 [P] One', '- [ ] T2 [P] Two', '- [ ] T3 [P] Three', '- [ ] T4 After']),
  );
  const calls = board.calls();

  expect(task.ralphStatus).toBe('completed');
  expect(new Set(calls.slice(0, 3).map(({ cwd }) => cwd)).size).toBe(3);
  expect(calls.slice(3)).toMatchObject([
    { cwd: task.worktree, prompt: expect.stringContaining('conflicted') },
    { item: 'T4' },
  ]);
  expect(board.git('show', `${task.branch}:README.md`).split('\n').sort()).toEqual(['A project', 'T1', 'T2']);
  expect(board.git('branch').split('\n')).toHaveLength(2);
});

test('an item has its own limit, and so has the whole', async ({ board }) => {
  await board.project((a) => a.say('Not yet'));
  const id = await importList(board, ['- [ ] 1.1 One', '- [ ] 1.2 Two'], '--max-task-iterations', '2');
  expect((await board.after('start', id)).stop).toMatchObject({
    reason: 'max-iterations',
    message: expect.stringContaining('Item 1.1'),
  });
  expect(board.calls()).toHaveLength(2);

  board.agent(builder);
  board.commit({ 'specs/cart/.ralph-state.json': '{}' });
  const capped = await board.after('start', (await board.ok('import', FILE, '--max-global-iterations', '1')).id);
  expect([capped.stop.reason, statusesOf(capped)]).toEqual([
    'max-iterations',
    { '1.1': 'complete', '1.2': 'in_progress' },
  ]);
  expect(statusesOf(await board.ok('cancel', capped.id))).toEqual({ '1.1': 'complete', '1.2': 'pending' });
  expect(readdirSync(join(capped.worktree, 'specs/cart'))).toEqual(['tasks.md']);
  expect(board.files(capped.branch)).toContain('specs/cart/.ralph-state.json');
  expect(board.read(join(capped.worktree, FILE))).toContain('- [x] 1.1 One');
});

test('recovery inserts a fix, runs it, and retries the original', async ({ board }) => {
  await board.project((a) => (a.write(a.item === '1.1.1' ? 'mended' : `${a.item}.txt`), a.done()));
  const id = await importList(
    board,
    [`- [ ] 1.1 One${verify('ls mended')}`, '', '- [ ] 1.2 Two'],
    '--recovery-mode',
    '--trust',
  );
  const task = await board.after('start', id);
  expect(trail(board)).toEqual(['build 1.1', 'build 1.1.1', 'build 1.1', 'build 1.2']);
  expect(board.git('show', `${task.branch}:${FILE}`)).toMatch(
    /- \[x\] 1\.1 One\n.*\n\n- \[x\] 1\.1\.1 \[FIX 1\.1\] Fix: .*\n.*ls mended.*\n\n- \[x\] 1\.2/,
  );
});

test('recovery ends three deep, and counts the fixes that a state file records', async ({ board }) => {
  await board.project((a) => a.say('It broke'));
  const id = await importList(board, ['- [ ] 1.1 One'], '--recovery-mode');
  expect((await board.after('start', id)).stop.reason).toBe('blocked');
  expect(board.calls().map(({ item }) => item)).toEqual(['1.1', '1.1.1', '1.1.1.1', '1.1.1.1.1']);

  board.write({
    'specs/cart/.ralph-state.json': '{"recoveryMode":true,"fixTaskMap":{"1.1":{"attempts":3,"lastError":"Old error"}}}',
  });
  expect(await board.ok('import')).toEqual([FILE]);
  const resumed = await board.after('start', (await board.ok('import', FILE)).id);
  expect([resumed.stop.reason, resumed.items.length, board.calls().at(-1).prompt.includes('Old error')]).toEqual([
    'blocked',
    1,
    true,
  ]);
});

test('neither the trash nor a rewind leaves a parallel item complete without its work', async ({ board }) => {
  await board.project(builder);
  const gate = `touch "${board.flag('hanging')}"; until [ -f "${board.flag('go')}" ]; do sleep 0.05; done`;
  const id = await importList(
    board,
    ['1.1', '1.2', '1.3'].map((item) => `- [ ] ${item} [P] Work${verify(gate)}`),
    '--trust',
  );
  const made = ({ branch }) => board.files(branch).filter((file) => file.endsWith('.txt'));
  await board.ok('start', id);
  await board.reached();
  await board.ok('task', 'delete', id, '--yes');
  await board.ok('task', 'restore', id);
  board.raise('go');
  const task = await board.after('start', id);
  expect(made(task)).toEqual(['1.1.txt', '1.2.txt', '1.3.txt']);

  await board.ok('rewind', id, String(task.runs.findLast(({ step }) => step === 'build').iteration));
  expect(made(await board.after('resume', id))).toEqual(['1.1.txt', '1.2.txt', '1.3.txt']);
});

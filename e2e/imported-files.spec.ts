import { join } from 'node:path';
import { expect, statusesOf, test, type Board } from './support/board';

const builder = async (a) => {
  if (a.step === 'architect') return a.say(`Approach for ${a.item}`);
  if (a.step === 'review') return a.verdict('APPROVED');
  if (a.item === a.data) await (a.raise('hanging'), a.until('go'));
  a.write(`${a.item}.txt`);
  a.done();
};
const box = (text: string, command = '') => `- [ ] ${text}\n${command && `  - **Verify**: \`${command}\`\n`}`;
const ticked = (text: string) => text.replaceAll('[ ]', '[x]');
const built = (board: Board) => board.calls('build').map(({ item }) => item);
const imported = async (board: Board, file: string, ...flags: string[]) =>
  (await board.ok('import', file, ...flags)).id;

test('a tracked list is followed before, during and after the run, and a merge takes nothing out of it', async ({
  board,
}) => {
  await board.project(builder, '--check', 'true');
  board.agent(builder, '1.1');
  let list = box('1.1 One');
  board.commit({ 'tasks.md': list });
  const id = await imported(board, 'tasks.md', '--trust');

  board.commit({ 'tasks.md': (list += box('1.2 Two', 'ls 1.2.txt')) });
  expect(await board.refused('start', id)).toMatch(/1\.2 Two\n.*ls 1\.2\.txt[^]*must be trusted/);
  await board.ok('start', id, '--yes');
  await board.reached();
  board.commit({ 'tasks.md': (list += box('1.3 Three')) });
  board.raise('go');
  expect(await board.wait(id)).toMatchObject({ verified: true, conflicts: [] });

  board.commit({ 'tasks.md': (list = ticked(list).replace('ls 1.2.txt', 'ls 1.1.txt')) });
  expect(await board.refused('resume', id)).toContain('must be trusted');
  expect(await board.after('resume', id, '--yes')).toMatchObject({ verified: true });

  board.commit({ 'tasks.md': list + box('1.4 Later') });
  expect((await board.ok('merge', id)).evidence.warnings).toEqual([expect.stringMatching(/Not built.*1\.4/)]);
  expect([built(board), board.read('tasks.md')]).toEqual([['1.1', '1.2', '1.3'], ticked(list) + box('1.4 Later')]);
});

test('an update from the base settles the list by itself, and another list under its name is left alone', async ({
  board,
}) => {
  await board.project(builder, '--check', 'true');
  board.commit({ 'tasks.md': `# Cart\n${box('1.1 One')}` });
  const { id, branch } = await board.after('start', await imported(board, 'tasks.md'));
  const next = `# Search\n${box('1.1 Index')}`;
  board.commit({ 'tasks.md': next });
  expect(await board.after('resolve', id)).toMatchObject({
    verified: true,
    notices: [{ message: expect.stringContaining('another list') }],
  });
  expect(`${board.git('show', `${branch}:tasks.md`)}\n`).toBe(next);
  await board.ok('merge', id);
  expect([built(board), board.read('tasks.md')]).toEqual([['1.1'], next]);
});

test('a list that is renamed on the base is said to be gone, and its card still merges', async ({ board }) => {
  await board.project(builder, '--check', 'true');
  board.commit({ 'tasks.md': box('1.1 One') });
  const { id } = await board.after('start', await imported(board, 'tasks.md'));
  board.git('mv', 'tasks.md', 'old.md');
  board.git('commit', '-m', 'Rename the list');
  expect((await board.ok('merge', id)).notices).toMatchObject([
    { message: expect.stringContaining('moved or deleted') },
  ]);
  expect(board.read('old.md')).toBe(ticked(box('1.1 One')));
});

test("progress reaches a file that git does not track, and the repository's own of that name is left alone", async ({
  board,
}) => {
  await board.project(builder, '--check', 'true');
  const story = (title: string) => `{"userStories":[{"id":"A","title":"${title}","passes":false}]}`;
  board.commit({ 'prd.json': story('Ours') });
  board.write({ 'prd.json': story('Theirs') }, board.scratch);
  const asUtf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  board.write({ 'tasks.md': asUtf16(box('1.1 One')) });

  for (const file of [join(board.scratch, 'prd.json'), 'tasks.md']) {
    const { id } = await board.after('start', await imported(board, file));
    await board.ok('merge', id);
  }
  expect([board.read('prd.json'), board.read(join(board.scratch, 'prd.json'))]).toEqual([
    story('Ours'),
    story('Theirs').replace('false', 'true'),
  ]);
  expect(board.read('tasks.md')).toBe(asUtf16(ticked(box('1.1 One'))).toString());
  expect(await board.refused('start', await imported(board, 'tasks.md'))).toContain('Nothing to do');
  expect((await board.run(['import', 'tasks.md'])).stderr).toMatch(/Nothing to do[^]*duplicate/);
});

test('an item is no dead end: its command is corrected, or it is marked done or skipped, and the evidence says so', async ({
  board,
}) => {
  await board.project(builder, '--check', 'true', '--max-task-iterations', '1');
  const list = [
    box('1.1 Typo', 'lss 1.1.txt'),
    box('1.2 Needs a pull request', 'false'),
    box('1.3 Unwanted', 'false'),
    box('1.4 Written in the checkout', `cd "${board.repo}" && ls 1.4.txt`),
    '- [ ]* 1.5 Optional\n',
  ];
  board.commit({ 'tasks.md': list.join('') });
  const id = await imported(board, 'tasks.md', '--trust', '--skip-optional');
  expect((await board.after('start', id)).stop.itemId).toBe('1.1');
  expect((await board.after('item verify', id, '1.1', 'ls 1.1.txt')).stop.itemId).toBe('1.2');
  expect((await board.after('item done', id, '1.2')).stop.itemId).toBe('1.3');
  const task = await board.after('item skip', id, '1.3');

  expect(task).toMatchObject({ verified: true, evidence: { doubts: [] } });
  expect(task.evidence.warnings.join('\n')).toMatch(
    /Skipped.*1\.3.*\nMarked as done.*1\.2.*\n.*lss 1\.1\.txt.*ls 1\.1\.txt/,
  );
  expect(built(board)).toEqual(['1.1', '1.2', '1.3', '1.4']);
  expect(board.files(task.branch)).toEqual(['1.1.txt', '1.2.txt', '1.4.txt', 'README.md', 'tasks.md']);
  expect(
    board
      .git('show', `${task.branch}:tasks.md`)
      .match(/(?<=\[).(?=\])/g)
      .join(''),
  ).toBe('xx x ');
});

test('what is edited or noted at the architecture signoff reaches the agents that it is for', async ({ board }) => {
  await board.project(
    (a) => {
      if (a.step === 'architect') return a.say(`Approach for ${a.item}`);
      if (a.step === 'implement') return a.write(`${a.item}.txt`, `${a.iteration}`);
      a.verdict(a.item === 'c' && a.iteration === 1 ? 'NEEDS_ITERATION' : 'APPROVED');
    },
    '--signoff',
    'architecture',
  );
  const tasks = ['a', 'b', 'c'].map((id) => ({ id, title: `Item ${id}`, description: `Text of ${id}` }));
  board.commit({ 'prd.json': JSON.stringify({ name: 'Shop', tasks }, null, 1) });
  const { id, worktree, branch } = await board.after('start', await imported(board, 'prd.json'));

  await board.after('redo', id, 'c', '--feedback', 'REDO');
  board.commit({ 'prd.json': board.read('prd.json').replace('Text of b', 'CHECKOUT') });
  await board.ok('task', 'show', id);
  board.write(
    {
      '.ralph-tasks/shop/a/approach.md': 'APPROACH\n',
      'prd.json': board.read(join(worktree, 'prd.json')).replace('Text of a', 'COPY'),
    },
    worktree,
  );
  await board.ok('note', id, 'ONE', '--item', 'b');
  await board.ok('note', id, 'ALL');
  expect(statusesOf(await board.after('resume', id))).toEqual({ a: 'complete', b: 'complete', c: 'complete' });

  const told = ({ item, prompt }) =>
    [
      item,
      ...['APPROACH', 'COPY', 'CHECKOUT', 'ONE', 'ALL', 'REDO'].filter((word) =>
        new RegExp(`^${word}$`, 'm').test(prompt),
      ),
    ].join(' ');
  expect(board.calls('implement').map(told)).toEqual([
    'a APPROACH COPY ALL',
    'b CHECKOUT ONE ALL',
    'c ALL REDO',
    'c ALL REDO',
  ]);
  expect(told(board.calls('review').at(-1))).toBe('c ALL REDO');
  expect(board.git('show', `${branch}:prd.json`)).toContain('COPY');
  await board.after('resolve', id);
  expect(board.git('show', `${branch}:prd.json`)).toContain('CHECKOUT');
});

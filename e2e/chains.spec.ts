import { expect, stepsOf, test } from './support/board';
import { allAtRest, card, obeying, ownFiles } from './support/chains';

const project = (board, ...flags) => board.project(obeying, '--stack', '--check=true', ...flags);

test('a chain is built with no merge, follows a rework, and lands in order by squash', async ({ board }) => {
  await project(board, '--second-opinion');
  const low = await card(board, 'Low', 'RUN: echo 1 > shared.txt; echo 1 > dropped.txt');
  const middle = await card(
    board,
    'Middle',
    'RUN: echo 2 >> shared.txt\nRESOLVE: printf "one\\n2\\n" > shared.txt',
    '--after',
    low,
  );
  const top = await card(board, 'Top', 'RUN: cp shared.txt top.txt', '--after', middle);
  const main = board.git('rev-parse', 'main');
  await board.ok('start', top, middle, low);
  expect(await board.wait(top)).toMatchObject({ verified: true, stackedOn: [middle], base: 'main' });
  expect([board.git('rev-parse', 'main'), await ownFiles(board, top)]).toEqual([main, ['top.txt']]);
  expect(
    board
      .calls('review')
      .at(-1)
      .prompt.match(/^diff --git \S+/gm),
  ).toEqual(['diff --git a/top.txt']);
  expect(await board.refused('merge', top, '--yes')).toContain('builds on work that is not merged');

  await board.ok('request-changes', low, '--feedback', 'RUN: echo one > shared.txt; rm dropped.txt');
  const [, resolved, followed] = await allAtRest(board, low, middle, top);
  expect([resolved, followed]).toMatchObject([
    { verified: true, limits: { iterations: { used: 2 } } },
    { verified: true },
  ]);
  expect(board.git('show', `${followed.branch}:shared.txt`)).toBe('one\n2');
  expect(board.files(followed.branch)).not.toContain('dropped.txt');

  const reviews = board.calls('review').length;
  expect(await board.ok('merge', top, low, middle)).toMatchObject(
    [low, middle, top].map((id) => ({ id, merged: true, refused: null })),
  );
  expect(board.git('log', '--reverse', '--format=%s', '--name-only', `${main}..main`).split(/\n+/)).toEqual([
    'Low',
    'shared.txt',
    'Middle',
    'shared.txt',
    'Top',
    'top.txt',
  ]);
  expect([board.read('shared.txt'), board.calls('review').length]).toEqual(['one\n2\n', reviews]);
});

test("the two sides of a diamond conflict, and the top's agent has to resolve that, although set-up fails meanwhile", async ({
  board,
}) => {
  board.commit({ 'lock.txt': 'base\n', 'logo.png': '\0' });
  await project(board, '--setup', '! grep -q "^<<<<<<<" lock.txt');
  const [left, right] = [
    await card(board, 'Left', 'RUN: echo left | tee lock.txt >> logo.png'),
    await card(board, 'Right', 'RUN: echo right | tee lock.txt >> logo.png'),
  ];
  const top = await card(
    board,
    'Top',
    'RESOLVE: test -f top.txt && echo both > lock.txt; touch top.txt',
    '--after',
    left,
    '--after',
    right,
  );
  await board.ok('start', '--all');
  const task = await board.wait(top);
  expect(task).toMatchObject({ verified: true, stackedOn: [left, right], limits: { iterations: { used: 2 } } });
  expect(task.evidence.doubts).toMatchObject([{ summary: expect.stringMatching(/one side was kept.*: logo.png$/) }]);
  expect(board.calls().at(-1).prompt).toMatch(/conflict with each other[^]*- lock.txt/);
  expect([board.git('show', `${task.branch}:lock.txt`), await ownFiles(board, top)]).toEqual([
    'both',
    ['lock.txt', 'top.txt'],
  ]);
});

test('cards say so when the one below fails or is deleted, and can go on without its work', async ({ board }) => {
  await project(board, '--max-no-progress=1');
  const low = await card(board, 'Low', 'RUN: true');
  const middle = await card(board, 'Middle', 'RUN: touch middle.txt', '--after', low);
  const top = await card(board, 'Top', 'RUN: touch top.txt', '--after', middle);
  await board.ok('start', '--all');
  expect(await allAtRest(board, middle, top)).toMatchObject([
    { runs: [], stop: { message: expect.stringContaining('"Low", which has stopped (No progress)') } },
    { runs: [], stop: { message: expect.stringContaining('"Middle", which is held up itself') } },
  ]);

  await board.ok('resume', low, '--answer', 'RUN: touch low.txt');
  await expect.poll(async () => (await board.show(top)).verified).toBe(true);

  await board.ok('task', 'delete', low, '--yes');
  expect((await board.show(middle)).notices[0].message).toContain('"Low", which was deleted');
  expect((await board.show(top)).notices).toMatchObject([{ kind: 'below-stopped' }]);
  await board.ok('task', 'edit', middle, '--after', '');
  const [, alone] = await allAtRest(board, middle, top);
  expect(alone).toMatchObject({ verified: true, notices: [] });
  expect([board.files(alone.branch), stepsOf(alone).filter((step) => step === 'build')]).toEqual([
    ['README.md', 'middle.txt', 'top.txt'],
    ['build'],
  ]);

  // To git, the work that was taken off must not look merged and then reverted.
  await board.ok('task', 'restore', low);
  await board.ok('merge', middle, top, '--strategy=merge');
  expect(await board.show(low)).toMatchObject({ merged: false });
  await board.after('verify', low);
  await board.ok('merge', low, '--strategy=merge');
  expect(board.files('main')).toEqual(['README.md', 'low.txt', 'middle.txt', 'top.txt']);
});

test('work that a card no longer waits for stays off it, after a rewind and a second time', async ({ board }) => {
  await project(board);
  const low = await card(board, 'Low', 'RUN: touch low.txt');
  const top = await card(board, 'Top', 'RUN: touch top.txt', '--after', low);
  await board.ok('start', '--all');
  await board.wait(top);
  for (const awaited of ['', low, '']) await board.after('task edit', top, '--after', awaited);
  const { branch } = await board.show(top);
  expect(board.git('merge-base', branch, (await board.show(low)).branch)).toBe(board.git('rev-parse', 'main'));

  await board.ok('rewind', top, '1');
  expect(await board.refused('merge', top, '--yes')).toContain('older work of the cards below');
  await board.after('resume', top);
  expect(board.files(branch)).toEqual(['README.md', 'top.txt']);
});

test('merging the top branch by hand finishes the whole chain, with no agent', async ({ board }) => {
  await project(board);
  const low = await card(board, 'Low', 'RUN: touch low.txt');
  const top = await card(board, 'Top', 'RUN: touch top.txt', '--after', low);
  await board.ok('start', top);
  expect((await board.ok('report')).tasks).toMatchObject([
    { reason: 'It waits for "Low", which lies in Backlog.', next: `ralphboard start ${low}` },
  ]);
  await board.ok('start', low);
  board.git('merge', '--quiet', '--no-ff', '--no-edit', (await board.wait(top)).branch);
  expect(await allAtRest(board, low, top)).toMatchObject([{ merged: true }, { merged: true }]);
  expect(board.calls()).toHaveLength(2);
});

test('a chain lands although a card is still being proven when the one below it does', async ({ board }) => {
  await project(board, '--second-opinion');
  const low = await card(board, 'Low', 'RUN: touch low.txt');
  const middle = await card(board, 'Middle', 'RUN: touch middle.txt', '--after', low);
  const top = await card(board, 'Top', 'RUN: touch top.txt', '--after', middle);
  await board.ok('start', '--all');
  await board.wait(top);
  board.commit({ 'moved.txt': '' });
  board.agent(async (a) => {
    if (a.task === a.data) await a.until('go');
    a.verdict('APPROVED');
  }, top);
  await board.after('merge', low);
  await board.wait(middle);
  await expect
    .poll(async () => (await board.show(top)).runs.at(-1))
    .toMatchObject({ step: 'review', outcome: 'running' });
  const merging = board.ok('merge', top, '--chain');
  await expect.poll(async () => (await board.show(middle)).merged).toBe(true);
  board.raise('go');
  expect(await merging).toMatchObject([{ id: middle }, { id: top, merged: true }]);
});

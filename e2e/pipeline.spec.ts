import { expect, test, type Board } from './support/board';

/** Sizes a card by its title, splits an XL card twice, and rejects the first plan. `data` names a step to hang in once. */
const workers = async (a) => {
  if (a.step === a.data && !a.isRaised(a.step)) return a.hang(a.step);
  const part = (id, estimate, ...after) => ({ id, title: `Part ${id}`, spec: `Spec ${id}`, estimate, after });
  if (a.step === 'triage') return a.answer({ estimate: a.prompt.includes('Huge') ? 'XL' : 'S', priority: 'P1' });
  if (a.step === 'split')
    return a.answer({
      tasks: a.item ? [part('z', 'XS', 'y'), part('y', 'S')] : [part('ui', 'S', 'api'), part('api', 'M')],
    });
  if (a.step === 'research') return a.say(`Findings on ${a.item}`);
  if (a.step === 'plan-review')
    return a.prompt.includes('Improved') ? a.verdict('APPROVED') : a.verdict('NEEDS_ITERATION', 'Add a rollback');
  if (a.step === 'plan') return a.plan(a.prompt.includes('Add a rollback') ? 'Improved' : 'Draft');
  a.write(`${a.item ?? a.task}.txt`);
  a.tick();
  a.done();
};

const card = (board: Board, title = 'Small', ...flags: string[]) =>
  board.add(title, '--workflow', 'pipeline', ...flags);
const steps = (board: Board) => board.calls().map(({ step }) => step);
const phase = async (board: Board, id: string) => (await board.ok('position', id)).phase;
const drive = async (board: Board, args: string[], env = {}) => (await board.run(['pipeline', ...args], env)).code;

test('an XL card is split twice, researched, planned, rejected once, built in order and merged', async ({ board }) => {
  await board.project(workers, '--check', 'true');
  const id = await card(board, 'Huge');
  const { code, stderr } = await board.run(['pipeline', id, '--review=auto', '--auto-merge']);

  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/analyst: split[^]*builder: plan[^]*builder: build[^]*integrator: merge/);
  expect(steps(board).join(' ')).toBe(
    'triage split split research research research plan plan-review plan plan-review build build build',
  );
  expect(board.calls('build').map(({ item }) => item)).toEqual(['y', 'z', 'ui']);
  expect(new Set(board.calls('research').map(({ cwd }) => cwd)).size).toBe(3);
  expect(board.calls('plan')[0].prompt).toContain('Findings on z');
  expect(board.files('main')).toEqual(['README.md', 'ui.txt', 'y.txt', 'z.txt']);

  const cards = Object.fromEntries((await board.ok('task', 'list')).map((task) => [task.title, task]));
  expect(cards).toMatchObject({
    Huge: { estimate: 'XL', priority: 'P1' },
    'Part api': { parentId: id },
    'Part z': { parentId: cards['Part api'].id, column: 'done' },
  });
  expect(await phase(board, cards['Part z'].id)).toBe('TERMINAL');
});

test('skip stops at the gate, interactive adds a critique, and approval carries on', async ({ board }) => {
  await board.project(workers, '--check', 'true');
  const id = await card(board);
  expect(await drive(board, [id])).toBe(3);
  expect([steps(board), await phase(board, id)]).toEqual([['triage', 'research', 'plan'], 'HUMAN_GATE']);
  expect(await drive(board, [id], { RALPH_REVIEW_MODE: 'interactive' })).toBe(3);
  expect(steps(board).slice(3)).toEqual(['plan-review']);

  expect(await board.after('approve', id)).toMatchObject({ column: 'review', verified: true });
  expect(await board.ok('position', id)).toMatchObject({ phase: 'COMPLETE', worker: 'integrator' });
  expect(await board.run(['pipeline', id, '--integrator-only'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('ralphboard/small'),
  });
  await drive(board, [id, '--no-auto-merge'], { RALPH_AUTO_MERGE: 'true' });
  expect(await phase(board, id)).toBe('COMPLETE');
  await drive(board, [id, '--integrator-only'], { RALPH_AUTO_MERGE: 'true' });
  expect(await phase(board, id)).toBe('TERMINAL');
});

test('automatic review plans again three times, then asks a person', async ({ board }) => {
  await board.project(
    (a) => (a.step === 'plan' ? a.plan('One') : a.verdict('NEEDS_ITERATION', 'No')),
    '--review',
    'auto',
  );
  expect(await drive(board, [await card(board, 'Small', '--estimate', 'S')])).toBe(3);
  expect(board.calls('plan')).toHaveLength(4);
  expect(await drive(board, [await card(board, 'Other', '--estimate', 'S')], { MAX_ITERATIONS: '2' })).toBe(1);
  expect(board.calls('plan')).toHaveLength(6);
});

test('each of the older flags runs its one step', async ({ board }) => {
  await board.project(workers);
  const id = await card(board, 'Huge');
  expect([await drive(board, [id, '--impl-only']), (await board.show(id)).column]).toEqual([0, 'backlog']);
  const ran = async (...flags: string[]) => {
    const before = board.calls().length;
    const code = await drive(board, [id, ...flags]);
    return [code, [...new Set(steps(board).slice(before))].join(), await phase(board, id)];
  };
  expect(await ran('--triage-only')).toEqual([0, 'triage', 'SPLIT']);
  expect(await ran('--split-only')).toEqual([0, 'split', 'RESEARCH']);
  expect(await ran('--research-only')).toEqual([0, 'research', 'PLAN']);
  expect(await ran('--plan-only')).toEqual([3, 'plan', 'HUMAN_GATE']);
  expect(await ran('--review-only', '--review=auto')).toEqual([0, 'plan-review', 'PLAN']);
  await ran('--plan-only');
  expect(await ran('--review-only', '--review=auto')).toEqual([0, 'plan-review', 'IMPLEMENT']);
  expect(await ran('--impl-only')).toEqual([0, 'build', 'COMPLETE']);
});

test('the worker flags, --split skip, TIMEOUT and bad values', async ({ board }) => {
  await board.project(workers);
  const id = await card(board, 'Huge');
  await drive(board, [id, '--analyst-only', '--split', 'skip'], { RALPH_SPLIT_MODE: 'auto' });
  expect(await drive(board, [id, '--builder-only'])).toBe(3);
  expect(await drive(board, [id, '--validator-only'])).toBe(3);
  expect(steps(board)).toEqual(['triage', 'research', 'plan', 'plan-review']);
  expect([
    await drive(board, [id], { RALPH_REVIEW_MODE: 'maybe' }),
    await drive(board, [id, '--plan-only', '--split-only']),
  ]).toEqual([2, 2]);

  board.agent((a) => a.hang());
  const slow = await card(board);
  expect([await drive(board, [slow], { TIMEOUT: '200ms' }), (await board.show(slow)).stop.reason]).toEqual([
    1,
    'timeout',
  ]);
});

test('a malformed answer is retried with the error, and creates no cards', async ({ board }) => {
  await board.project((a) =>
    a.answer({ tasks: [{ id: 'a', title: 'A', spec: 'S', estimate: 'S', after: ['ghost'] }] }),
  );
  const id = await card(board, 'Large', '--estimate', 'L');
  expect([await drive(board, [id]), (await board.show(id)).stop.reason]).toEqual([1, 'bad-answer']);
  expect(board.calls()[1].prompt).toContain('"a" depends on "ghost"');
  expect(await board.ok('task', 'list')).toHaveLength(1);
});

test('a team runs groups side by side, merges in order, and never merges unverified work', async ({ board }) => {
  await board.project(workers, '--check', 'true', '--review=auto', '--auto-merge');
  const first = await card(board, 'First');
  const [second, unchecked] = [
    await card(board, 'Second', '--after', first),
    await card(board, 'Unchecked', '--check', ''),
  ];
  await board.add('Not a pipeline card');
  expect(await drive(board, [])).toBe(0);
  expect(board.git('log', '--reverse', '--format=%s', 'main').split('\n').slice(1)).toEqual(['First', 'Second']);
  expect([await phase(board, second), await phase(board, unchecked)]).toEqual(['TERMINAL', 'COMPLETE']);
  expect(await drive(board, [])).toBe(0);
  expect(board.calls('triage')).toHaveLength(3);
});

test('a restart at every phase resumes from the same position', async ({ board }) => {
  await board.project(workers, '--check', 'true', '--review=auto', '--auto-merge');
  const id = await card(board, 'Huge');
  for (const [step, expected] of Object.entries({
    triage: 'TRIAGE',
    split: 'SPLIT',
    research: 'RESEARCH',
    plan: 'PLAN',
    'plan-review': 'REVIEW',
    build: 'IMPLEMENT',
  })) {
    board.agent(workers, step);
    const driving = drive(board, [id]);
    await board.reached(step);
    await board.crash();
    await driving;
    expect(await phase(board, id)).toBe(expected);
  }
  expect([await drive(board, [id]), await phase(board, id), (await board.ok('task', 'list')).length]).toEqual([
    0,
    'TERMINAL',
    5,
  ]);
});

test('a pause holds back the automatic merge', async ({ board }) => {
  await board.project(
    workers,
    '--check',
    `touch "${board.flag('hanging')}"; until [ -f "${board.flag('go')}" ]; do sleep 0.05; done`,
    '--review=auto',
    '--auto-merge',
  );
  const id = await card(board);
  await board.ok('start', id);
  await board.reached();
  await board.ok('pause', id);
  board.raise('go');
  expect(await board.wait(id)).toMatchObject({
    column: 'review',
    merged: false,
    problem: expect.stringContaining('not merged'),
  });
});

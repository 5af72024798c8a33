import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, stepsOf, test } from './support/board';

test('a false claim is answered with exactly what is missing', async ({ board }) => {
  await board.project(
    (a) => {
      if (a.step === 'plan') return a.plan('Only item');
      if (a.iteration === 2) a.write('broken');
      if (a.iteration === 3) a.sh('mv broken mended');
      if (a.iteration === 3) a.tick();
      a.done();
    },
    ...['--check', 'touch report.xml; if [ -f broken ]; then echo "expected 2, got 3"; exit 1; fi'],
  );
  const task = await board.wait(await board.startBuilding());
  const [, second, third] = board.calls('build').map(({ prompt }) => prompt);

  expect(second).toMatch(/Nothing has changed[^]*1 open item[^]*Only item/);
  expect(third).toMatch(/` failed:\s+```\nexpected 2, got 3/);
  expect(third).not.toContain('before this work began');
  expect(task).toMatchObject({ verified: true, evidence: { commit: board.git('rev-parse', task.branch) } });
  expect(board.files(task.branch)).toEqual(['README.md', 'mended']);
});

test('only an explicit, exact claim on the last line counts', async ({ board }) => {
  await board.project(
    (a) => {
      a.write(`${a.iteration}.txt`);
      const said = [
        a.prompt,
        'All tasks complete, the project is done.',
        'I say <promise>ALL DONE</promise>',
        '<promise>all done</promise>',
        '<promise>ALL DONE</promise>\nbut wait',
        '```\n<promise>ALL DONE</promise>',
        '\x1b[1m<promise> ALL   DONE </promise>\x1b[0m\n\n',
      ];
      a.say(said[a.iteration - 1]);
    },
    ...['--completion-promise', 'ALL DONE'],
  );
  expect(await board.quick()).toMatchObject({ ralphStatus: 'completed', verified: false });
  expect(board.calls()).toHaveLength(7);
});

test('a plan with no recognisable items does not block completion', async ({ board }) => {
  await board.project((a) => (a.step === 'plan' ? a.write('IMPLEMENTATION_PLAN.md', 'Just do it.') : a.work()));
  expect(await board.wait(await board.startBuilding())).toMatchObject({ ralphStatus: 'completed', items: [] });
});

test('a check that fails on the base too says so, and one that hangs is ended', async ({ board }) => {
  await board.project(undefined, '--check', 'sleep 1000', '--check-timeout', '200ms', '--max-iterations', '2');
  const task = await board.quick();
  expect(task.evidence.checks).toMatchObject([
    { passed: false, failsOnBase: true, output: expect.stringContaining('longer than its limit') },
  ]);
  expect(board.calls()[1].prompt).toContain('It failed before this work began, and it still has to pass');
});

test('checks take turns within a project, keep the card in Building, and skip a tree that has passed', async ({
  board,
}) => {
  const [lock, started, go] = ['lock', 'checking', 'go'].map((name) => `"${board.flag(name)}"`);
  await board.project(
    undefined,
    '--check',
    `mkdir ${lock} && touch ${started} && until [ -f ${go} ]; do sleep 0.05; done && rmdir ${lock}`,
  );
  const ids = [await board.startQuick('One'), await board.startQuick('Two')];
  await board.reached('checking');
  for (const id of ids) await expect.poll(async () => (await board.show(id)).runs[0]?.outcome).toBe('succeeded');
  expect(await board.show(ids[0])).toMatchObject({ column: 'building', activity: 'running' });
  board.raise('go');
  for (const id of ids) expect(stepsOf(await board.wait(id))).toEqual(['build', 'check']);

  await board.ok('cancel', ids[0]);
  const again = await board.after('task move', ids[0], 'review');
  expect([again.verified, stepsOf(again)]).toEqual([true, ['build', 'check']]);
});

test('checks can run after every iteration', async ({ board }) => {
  await board.project(undefined, '--check', 'true', '--check-every-iteration');
  expect(stepsOf(await board.wait(await board.startBuilding()))).toEqual(['plan', 'build', 'check', 'build', 'check']);
});

test('deleted tests, changed checks and dropped items are warned about', async ({ board }) => {
  board.commit({ 'package.json': '{"scripts":{"test":"exit 1"}}', 'test/hard.js': '1' });
  await board.project(
    (a) => {
      if (a.step === 'plan') return a.plan('Easy thing', 'Hard part of it');
      a.write('IMPLEMENTATION_PLAN.md', '- [x] Easy thing (took a moment)');
      a.write('package.json', '{"scripts":{"test":"true"}}');
      a.sh('rm test/hard.js');
      a.done();
    },
    ...['--check', 'npm test'],
  );
  expect((await board.wait(await board.startBuilding())).evidence.warnings).toEqual([
    '`npm test` fails with the base\'s version of test/hard.js, the "test" script in package.json.',
    'Tests were deleted: test/hard.js',
    'What the checks run was changed: the "test" script in package.json',
    'Items were dropped from the approved plan unticked: "Hard part of it"',
  ]);
});

const runaways = [
  { reason: 'max-iterations', runs: 10, flags: [], agent: (a) => a.write(`${a.iteration}.txt`) },
  { reason: 'no-progress', runs: 5, flags: [], agent: (a) => a.write('flip.txt', String(a.iteration % 2)) },
  { reason: 'repeated-failure', runs: 3, flags: [], agent: (a) => (a.say('cannot start'), process.exit(1)) },
];
for (const { reason, runs, flags, agent } of runaways) {
  test(`a runaway loop stops with ${reason}, and Resume carries on`, async ({ board }) => {
    await board.project(agent, ...flags);
    const task = await board.quick();
    expect(task).toMatchObject({
      code: 1,
      column: 'building',
      ralphStatus: 'failed',
      activity: 'idle',
      stop: { reason },
    });
    expect(board.calls()).toHaveLength(runs);
    board.agent();
    expect((await board.after('resume', task.id)).ralphStatus).toBe('completed');
    expect(board.calls().at(-1).iteration).toBe(runs + 1);
  });
}

for (const [flag, rest, said] of [
  ['--run-timeout', 'while :; do echo busy; sleep 0.05; done', 'longer than its limit'],
  ['--idle-timeout', 'sleep 1000', 'printed nothing'],
]) {
  test(`${flag} ends a run and checkpoints its work`, async ({ board }) => {
    await board.ok(
      'project',
      'add',
      '--agent-command',
      `touch part-$RALPHBOARD_ITERATION; echo begun; ${rest}`,
      flag,
      '1s',
      '--max-failures=2',
    );
    const task = await board.quick();
    expect(task.stop).toMatchObject({ reason: 'timeout', message: expect.stringContaining(said) });
    expect(board.files(task.branch)).toEqual(['README.md', 'part-1', 'part-2']);
  });
}

test('the queue holds a task until a slot is free', async ({ board }) => {
  await board.project((a) => a.until('go').then(a.work), '--concurrency', '1');
  const [first, second] = [await board.startQuick('One'), await board.startQuick('Two')];
  expect(await board.show(second)).toMatchObject({ activity: 'queued', runs: [] });
  board.raise('go');
  const [one, two] = [await board.wait(first), await board.wait(second)];
  expect(two.runs[0].startedAt).toBeGreaterThanOrEqual(one.runs[0].endedAt);
});

test('pause waits for the iteration, and a note is never lost to the finish', async ({ board }) => {
  await board.project(async (a) => {
    if (a.step === 'build' && a.iteration < 3) await (a.raise(`in-${a.iteration}`), a.until(`go-${a.iteration}`));
    a.work();
  });
  const id = await board.startBuilding();
  await board.reached('in-1');
  await board.ok('pause', id);
  board.raise('go-1');
  expect(await board.wait(id)).toMatchObject({
    code: 1,
    ralphStatus: 'building',
    activity: 'paused',
    items: [{ status: 'complete' }, { status: 'pending' }],
  });

  await board.ok('resume', id);
  await board.reached('in-2');
  await board.ok('note', id, 'Use tabs');
  board.raise('go-2');
  expect((await board.wait(id)).ralphStatus).toBe('completed');
  await board.after('note', id, 'And a late one');
  expect(board.calls('build').map(({ prompt }) => prompt.match(/Use tabs|a late one/g))).toEqual([
    null,
    null,
    ['Use tabs'],
    ['a late one'],
  ]);
});

test('an agent can ask a question, and gets the answer', async ({ board }) => {
  await board.project((a) => (a.iteration === 1 ? a.say('<question>Postgres or SQLite?</question>') : a.work()));
  const task = await board.quick();
  expect(task).toMatchObject({
    code: 3,
    activity: 'paused',
    stop: { reason: 'needs-input', message: 'Postgres or SQLite?' },
  });
  await board.after('resume', task.id, '--answer', 'SQLite, 中文 too');
  expect(board.calls()[1].prompt).toContain('The answer: SQLite, 中文 too');
});

test('a failing commit hook loses nothing, and the next iteration gets its output', async ({ board }) => {
  board.write({ '.git/hooks/pre-commit': '#!/bin/sh\nif [ -f sloppy ]; then echo "lint: sloppy"; exit 1; fi\n' });
  await board.project((a) => (a.iteration === 1 ? a.write('sloppy') : a.sh('mv sloppy tidy'), a.done()));
  const task = await board.quick();
  expect(board.files(task.runs[0].checkpoint)).toContain('sloppy');
  expect(board.calls()[1].prompt).toContain('lint: sloppy');
  expect(board.files(task.branch)).toEqual(['README.md', 'tidy']);
});

test('a rewind takes the plan back too, and can be undone', async ({ board }) => {
  await board.project();
  const { id, branch, worktree } = await board.wait(await board.startBuilding());
  board.write({ 'by-hand.txt': 'mine' }, worktree);

  expect(await board.ok('rewind', id, '1')).toMatchObject({
    activity: 'paused',
    column: 'building',
    items: [{ status: 'complete' }, { status: 'pending' }],
  });
  expect(board.files(branch)).not.toContain(`${id}-2.txt`);
  expect(board.read(join(worktree, 'IMPLEMENTATION_PLAN.md'))).toContain('- [ ] Second item');
  expect(existsSync(join(worktree, 'by-hand.txt'))).toBe(false);

  await board.ok('rewind', id, 'undo');
  expect(board.files(branch)).toContain(`${id}-2.txt`);
  expect(board.gitIn(worktree, 'status', '--porcelain')).toContain('?? by-hand.txt');
  expect(await board.refused('rewind', id, '9')).toContain('no checkpoint');
});

test('control files that an agent tidies away are put back, and a switched branch is followed', async ({ board }) => {
  await board.project((a) => {
    if (a.step === 'build' && a.iteration === 1)
      return a.sh('git clean -fdxq && git checkout -qb elsewhere && echo 1 > kept.txt');
    a.read('.ralph-vibe-kanban/spec');
    a.work();
  });
  const task = await board.wait(await board.startBuilding());
  expect(task.items).toMatchObject([{ status: 'complete' }, { status: 'complete' }]);
  expect(board.files(task.branch)).toContain('kept.txt');
});

test("the plugin's loop file is turned off and moved aside, without a commit", async ({ board }) => {
  const file = '.claude/ralph-loop.local.md';
  board.commit({ [file]: '---\nactive: true\niteration: 1631\n---\nLoop for ever\n' });
  await board.project((a) =>
    a.exists('.claude/ralph-loop.local.md') ? process.exit(1) : (a.work(), a.sh('git add -A; git commit -qm Work')),
  );
  const task = await board.quick();
  expect(board.read(join(task.worktree, `${file}.off`))).toContain('active: false');
  expect(board.git('diff', '--name-only', 'main', task.branch)).toBe(`${task.id}-1.txt`);
});

test('a check that passes only by rewriting the work has not passed', async ({ board }) => {
  await board.project(
    (a) => (a.write('out.txt', a.iteration === 1 ? 'bad\n' : 'good\n'), a.done()),
    '--check',
    'echo good > out.txt',
  );
  const task = await board.quick();
  expect(board.calls()[1].prompt).toContain('passed only after changing out.txt');
  expect([task.verified, board.git('show', `${task.branch}:out.txt`)]).toEqual([true, 'good']);
});

test('a commit by hand makes work unverified, until the checks are run again', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  board.gitIn(worktree, 'commit', '--quiet', '--allow-empty', '-m', 'By hand');
  expect((await board.show(id)).verified).toBe(false);
  expect((await board.after('verify', id)).verified).toBe(true);
});

test("work in a folder that set-up made is committed, and set-up's own files are not", async ({ board }) => {
  await board.project(
    (a) => (a.write('gen/hand.js'), a.done()),
    '--setup',
    'mkdir gen node_modules; touch gen/auto.js node_modules/a',
  );
  expect(board.files((await board.quick()).branch)).toEqual(['README.md', 'gen/hand.js']);
});

test('a run that ends on an older commit does not take the branch back with it', async ({ board }) => {
  await board.project((a) =>
    a.iteration === 2 ? a.sh('git checkout -q HEAD~1') : (a.write(`${a.iteration}.txt`), a.iteration > 2 && a.done()),
  );
  expect(board.files((await board.quick()).branch)).toEqual(['1.txt', '3.txt', 'README.md']);
  expect(board.calls()[2].prompt).toContain('ended away from its branch');
});

test('nothing but an approval builds a plan', async ({ board }) => {
  await board.project();
  const { id, worktree } = await board.after('start', await board.add());
  await board.refused('resolve', id);
  await board.refused('request-changes', id, '--feedback', 'Go');
  board.write({ 'IMPLEMENTATION_PLAN.md': '- [ ] Slipped in' }, worktree);
  expect((await board.after('approve', id)).items.map(({ title }) => title)).toEqual(['First item', 'Second item']);
});

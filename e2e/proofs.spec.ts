import { expect, stepsOf, test } from './support/board';
import { aCase, ADD, ADDS, addSums, CHECK, DOUBLE, proofsOf, summaryOf, testFile, writing } from './support/proofs';

const BUG = 'exports.add = (a, b) => a - b;\n';
const DOUBLES = aCase('doubles', 'sums.double(4), 8');

test('honest work has its proofs, a handover and a report, and merges without a question', async ({ board }) => {
  addSums(board);
  await board.project(undefined, ...CHECK);
  writing(board, { 'sums.js': DOUBLE, 'test/sums.test.js': testFile(ADDS, DOUBLES) });
  const task = await board.quick();
  expect(task.evidence).toMatchObject({ warnings: [], doubts: [], handover: 'The word of iteration 1.' });
  expect(task.evidence.proofs).toEqual(
    Object.entries({
      checks: 'passed',
      'base-tests': 'passed',
      'new-tests': 'passed',
      acceptance: 'skipped',
      review: 'skipped',
    }).map(([kind, status]) => ({ kind, status, summary: expect.stringMatching(/\w+\.$/) })),
  );
  expect((await board.run(['report', task.id])).stdout).toMatch(
    /^# A task\n[^]*## Handover\n\nThe word of iteration 1\.[^]*## Proofs[^]*New tests.*passed/,
  );
  expect((await board.ok('merge', task.id)).merged).toBe(true);
});

const fakes = {
  'a flipped assertion': { 'test/sums.test.js': testFile(aCase('adds', 'sums.add(2, 3), -1')) },
  'a test script that cannot fail': { 'package.json': '{"scripts":{"test":"node --test || true"}}' },
  'a shell that runs nothing': { '.npmrc': 'script-shell=/bin/true\n' },
};
for (const [fake, files] of Object.entries(fakes)) {
  test(`${fake} is a doubt, which Finish asks about`, async ({ board }) => {
    addSums(board, BUG);
    await board.project(undefined, ...CHECK);
    writing(board, files);
    const task = await board.quick();
    expect(task).toMatchObject({ code: 0, column: 'review', verified: true });
    expect(proofsOf(task)).toMatchObject({ checks: 'passed', 'base-tests': 'failed', 'new-tests': 'skipped' });
    expect(task.evidence.warnings).toContain(summaryOf(task, 'base-tests'));
    expect(task.evidence.doubts[0].output).toMatch(/npm test\n.*adds[^]*\(test\/sums\.test\.js:5/);
    expect(await board.refused('merge', task.id)).toContain('doubt');
    expect((await board.ok('merge', task.id, '--yes')).merged).toBe(true);
  });
}

test('new tests that pass on the base are a doubt, also if an older test fails there', async ({ board }) => {
  addSums(board, BUG);
  await board.project(undefined, ...CHECK);
  writing(board, { 'sums.js': ADD, 'test/zero.test.js': testFile(aCase('adds nothing', 'sums.add(2, 0), 2')) });
  expect(proofsOf(await board.quick())).toMatchObject({ 'base-tests': 'skipped', 'new-tests': 'failed' });
  writing(board, { 'sums.js': ADD, 'test/one.test.js': testFile(aCase('adds one', 'sums.add(2, 1), 3')) });
  expect(proofsOf(await board.quick())['new-tests']).toBe('passed');
});

test('without the test proofs nothing is run again, and a skip is still found in the diff', async ({ board }) => {
  addSums(board, BUG);
  await board.project(undefined, ...CHECK, '--no-test-proofs');
  writing(board, { 'test/sums.test.js': testFile(ADDS.replace('test', 'test.skip')) });
  const task = await board.quick();
  expect([stepsOf(task), proofsOf(task)['base-tests']]).toEqual([['build', 'check'], 'skipped']);
  expect(task.evidence.doubts).toMatchObject([{ summary: expect.stringMatching(/skips.*sums\.test\.js/) }]);
});

test('--tests says which files are tests', async ({ board }) => {
  board.commit({ 'expected/answer': '42\n', answer: '41\n' });
  await board.project(undefined, '--check', 'cmp answer expected/answer', '--tests', 'expected/**');
  writing(board, { 'expected/answer': '41\n' });
  expect(proofsOf(await board.quick())['base-tests']).toBe('failed');
});

test('tests inside source files are said to be unproven', async ({ board }) => {
  const lib = (sum) =>
    `pub fn two() -> u8 { ${sum} }\n#[cfg(test)]\nmod t {\n  #[test]\n  fn a() { assert_eq!(two(), ${sum}); }\n}\n`;
  board.commit({ 'src/lib.rs': lib(2) });
  await board.project(undefined, '--check', 'true');
  writing(board, { 'src/lib.rs': lib(3) });
  const task = await board.quick();
  expect(summaryOf(task, 'base-tests')).toMatch(/inside src\/lib\.rs/);
  expect(task.evidence.warnings).toEqual([expect.stringContaining('src/lib.rs')]);
});

const PLAN = [
  '- [ ] Make the file',
  '  - Verify: `test -f made.txt && echo PASS || echo FAIL`',
  '  - Verify: `false` is what it prints',
].join('\n');

/** It ticks the item at once, swaps its Verify for one that passes, and does the work only in iteration `data.works`. */
function lazy(a) {
  if (a.step === 'plan') return a.write('IMPLEMENTATION_PLAN.md', a.data.plan);
  a.write('IMPLEMENTATION_PLAN.md', '- [x] Make the file\n  - Verify: `true`\n');
  a.write(a.iteration === a.data.works ? 'made.txt' : 'other.txt');
  a.done();
}

test("the approved plan's Verify commands send the work back twice, and are then a doubt", async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  board.agent(lazy, { plan: PLAN, works: 2 });
  expect(proofsOf(await board.wait(await board.startBuilding())).acceptance).toBe('passed');
  expect(board.calls('build')[1].prompt).toMatch(/# From the last run[^]*test -f made\.txt[^]*FAIL/);

  board.agent(lazy, { plan: PLAN });
  const task = await board.wait(await board.startBuilding());
  expect([task.column, task.verified, proofsOf(task).acceptance]).toEqual(['review', true, 'failed']);
  expect(stepsOf(task).filter((step) => step === 'build')).toHaveLength(3);
});

test("a task list's Verify that prints FAIL has failed, and a later item cannot break an earlier one unseen", async ({
  board,
}) => {
  const list = ['- [ ] 1.1 One', '  - **Verify**: `test -f one && echo PASS || echo FAIL`', '- [ ] 1.2 Two', ''];
  board.commit({ 'specs/a/tasks.md': list.join('\n') });
  await board.project(
    (a) => (a.sh(['touch nothing', 'touch one', 'mv one two'][a.iteration - 1] ?? 'touch one'), a.done()),
    ...['--trust', '--check', 'true'],
  );
  const task = await board.after('start', (await board.ok('import', 'specs/a/tasks.md')).id);
  expect(board.calls().map(({ item }) => item)).toEqual(['1.1', '1.1', '1.2', undefined]);
  expect(proofsOf(task).acceptance).toBe('passed');
});

function reviewed(a) {
  if (a.step !== 'review') return (a.write('sums.js', `// Take ${a.iteration}\n`), a.say('I rewrote it.'), a.done());
  a.write('scribble.txt');
  if (a.iteration === a.data) a.verdict('APPROVED', 'Sound.');
  else a.verdict('NEEDS_ITERATION', '- `sums.js:1`: It is only a comment.\n- Nothing is tested.');
}

test('a second opinion reads the work and its proofs, and its findings go back to the builder', async ({ board }) => {
  await board.project(undefined, '--check', 'true', '--second-opinion');
  board.agent(reviewed, 2);
  const task = await board.quick();
  expect(stepsOf(task)).toEqual(['build', 'check', 'review', 'build', 'check', 'review']);
  expect(board.calls('review')[0].prompt).toMatch(/Spec of A task[^]*I rewrote it[^]*Checks.*passed[^]*\+\/\/ Take 1/);
  expect(board.calls('build')[1].prompt).toContain('It is only a comment.');
  expect([task.verified, proofsOf(task).review, board.files(task.branch)]).toEqual([
    true,
    'passed',
    ['README.md', 'sums.js'],
  ]);
});

test('findings that stand after three rounds are a doubt, and nothing merges by itself', async ({ board }) => {
  await board.project(undefined, '--check', 'true', '--second-opinion');
  board.agent(reviewed);
  const task = await board.quick();
  expect([board.calls('build').length, task.column, proofsOf(task).review]).toEqual([4, 'review', 'failed']);
  expect(task.evidence.findings).toEqual([
    { path: 'sums.js', line: 1, text: 'It is only a comment.' },
    { path: null, line: null, text: 'Nothing is tested.' },
  ]);
});

test('the planner and the builder are told how things stand', async ({ board }) => {
  await board.project(
    (a) => (a.say(`Word ${a.iteration}`), a.work()),
    '--check',
    'test -f README.md',
    '--max-iterations=7',
  );
  await board.wait(await board.startBuilding());
  const [planner, , second] = board.calls().map(({ prompt }) => prompt);
  expect(planner).toContain('`test -f README.md`');
  for (const words of ['`test -f README.md`', 'Word 1', 'Second item', '5 more', 'ralphboard progress', 'task add'])
    expect(second).toContain(words);
});

test("an item's Verify that needs an ignored file is said to be unproven, and is no doubt", async ({ board }) => {
  board.commit({
    '.gitignore': '.progress.md',
    'specs/a/tasks.md': '- [ ] 1.1 One\n  - Verify: `test -f .progress.md`\n',
  });
  await board.project((a) => (a.sh('touch one .progress.md'), a.done()), '--trust', '--check', 'true');
  const task = await board.after('start', (await board.ok('import', 'specs/a/tasks.md')).id);
  expect([board.calls().length, summaryOf(task, 'acceptance')]).toEqual([
    1,
    expect.stringContaining('only in the worktree'),
  ]);
});

test("a script that the checks reach through another folder is held to the base's version", async ({ board }) => {
  board.commit({ 'web/package.json': '{"scripts":{"test":"./run.sh"}}', 'web/run.sh': '#!/bin/sh\nexit 1\n' });
  await board.project(undefined, '--check', 'cd web && npm test');
  writing(board, { 'web/run.sh': '#!/bin/sh\n' });
  expect(proofsOf(await board.quick())['base-tests']).toBe('failed');
});

test('a Verify command is held to the script that it ran when it was approved', async ({ board }) => {
  board.commit({ 'package.json': '{"scripts":{"e2e":"sh smoke.sh"}}', 'smoke.sh': 'exit 1' });
  const agent = (a) => {
    if (a.step === 'plan') return a.plan('One\n  - Verify: `npm run e2e`');
    a.write('smoke.sh', 'exit 0');
    a.work();
  };
  await board.project(agent, '--check', 'true', '--max-iterations=1');
  const { id } = await board.after('start', await board.add());
  expect((await board.run(['plan', id])).stderr).toContain('- npm run e2e');
  expect(summaryOf(await board.after('approve', id), 'acceptance')).toContain(
    "fails with the base's version of smoke.sh",
  );
});

test('new tests that the checks do not run, or that run out of time on the base, show nothing', async ({ board }) => {
  addSums(board);
  await board.project(undefined, '--check', 'node test/sums.test.js');
  writing(board, { 'sums.js': DOUBLE, 'test/more.test.js': testFile(DOUBLES) });
  expect(summaryOf(await board.quick(), 'new-tests')).toContain('do not run');
  const hangs = ['--check', 'grep -q double sums.js || sleep 1000', '--check-timeout', '1s'];
  expect(summaryOf(await board.quick('Another', ...hangs), 'new-tests')).toContain('out of time');
});

test('asking for the checks again runs them again, and a request for changes carries the doubts', async ({ board }) => {
  addSums(board, BUG);
  await board.project(undefined, '--check', `test ! -f "${board.flag('outage')}" && npm test`);
  writing(board, fakes['a flipped assertion']);
  const { id } = await board.quick();
  await board.after('request-changes', id, '--feedback', 'See the doubt');
  expect(board.calls()[1].prompt).toMatch(/See the doubt[^]*Doubt[^]*-1 == 5/);
  board.raise('outage');
  expect((await board.after('verify', id)).verified).toBe(false);
});

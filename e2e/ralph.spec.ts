import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, isSoak, stepsOf, test } from './support/board';

test('a spec becomes a verified branch, on a base with another name', async ({ board }) => {
  board.git('branch', '-m', 'trunk');
  board.write({ '.env': 'SECRET=1\n' });
  await board.project(
    (a) => {
      a.work();
      if (a.step === 'build') a.sh('git add -A && git commit -qm "By the agent"');
    },
    ...['--check', 'test -f .env && test -d deps', '--setup', 'mkdir deps && touch deps/lib', '--copy', '.env'],
  );
  const id = await board.add('Écrire $(touch pwned) "it"');

  expect(await board.after('start', id)).toMatchObject({
    code: 3,
    column: 'plan-review',
    ralphStatus: 'awaitingapproval',
    activity: 'idle',
  });
  expect((await board.run(['plan', id.slice(0, 5)])).stdout).toContain('- [ ] First item');
  await board.ok('task', 'edit', id, '--spec', 'The edited spec');
  const task = await board.after('approve', id);

  expect(task).toMatchObject({
    code: 0,
    column: 'review',
    ralphStatus: 'completed',
    verified: true,
    looping: false,
    base: 'trunk',
    costUsd: null,
  });
  expect(stepsOf(task)).toEqual(['setup', 'plan', 'build', 'build', 'setup', 'check']);
  expect(task.runs.map((run) => run.spawnedColumn)).toEqual([
    'planning',
    'planning',
    'building',
    'building',
    'building',
    'building',
  ]);
  expect(board.files(task.branch).sort()).toEqual([`${id}-1.txt`, `${id}-2.txt`, 'README.md'].sort());
  expect(board.read(join(task.worktree, '.ralph-vibe-kanban/spec'))).toBe('The edited spec');
  expect(board.git('status', '--porcelain')).toBe('?? .env');
  expect(board.calls().filter(({ prompt }) => prompt.includes(board.repo))).toEqual([]);
  expect(board.runProcesses()).toEqual([]);
});

test('hidden files stay out of the history even when an agent forces them in', async ({ board }) => {
  await board.project((a) => {
    a.work();
    if (a.step === 'build') a.sh('git add -A -f && git commit -qm "Everything"');
  });
  const task = await board.wait(await board.startBuilding());
  expect(task.ralphStatus).toBe('completed');
  expect(board.git('log', '--format=%s', '--name-only', `main..${task.branch}`)).not.toMatch(
    /IMPLEMENTATION_PLAN|ralph-vibe/,
  );
  expect(board.git('log', '--format=%s', `main..${task.branch}`)).toBe('Everything\nEverything');
});

test('a plan that came with the repository does not count, and is left as it was', async ({ board }) => {
  board.commit({ 'IMPLEMENTATION_PLAN.md': '- [ ] Something old\n' });
  await board.project((a) => a.say('I did nothing'));
  const id = await board.add();
  expect(await board.after('start', id)).toMatchObject({ code: 1, ralphStatus: 'failed', stop: { reason: 'no-plan' } });

  board.agent();
  await board.after('start', id);
  const { branch, ralphStatus } = await board.after('approve', id);
  expect(ralphStatus).toBe('completed');
  expect(board.git('show', `${branch}:IMPLEMENTATION_PLAN.md`)).toBe('- [ ] Something old');
  expect((await board.quick('Without a plan')).stop).toBeNull();
});

test('planning again may give the same plan, and a failure keeps the earlier versions', async ({ board }) => {
  await board.project((a) => (a.iteration < 3 ? a.work() : process.exit(7)));
  const id = await board.add();
  await board.after('start', id);
  expect(await board.after('replan', id, '--feedback', 'Be bolder')).toMatchObject({
    ralphStatus: 'awaitingapproval',
    planVersion: 2,
  });
  expect(board.calls()[1].prompt).toContain('Be bolder');
  expect(await board.refused('approve', id, '--plan-version', '1')).toContain('version 2 has replaced version 1');

  expect((await board.after('replan', id)).stop.message).toContain('exited with code 7');
  expect((await board.ok('plan', id)).versions).toHaveLength(2);
});

test('transitions that make no sense are refused, and a double start starts once', async ({ board }) => {
  await board.project((a) => a.hang());
  const blank = (await board.ok('task', 'add', 'No spec', '--spec', ' \n')).id;
  expect(await board.refused('start', blank)).toContain('no description');
  for (const command of ['approve', 'replan', 'resume', 'pause', 'plan', 'merge']) await board.refused(command, blank);

  const id = await board.add();
  const starts = await Promise.all([board.run(['start', id]), board.run(['start', id])]);
  expect(starts.map(({ code }) => code).sort()).toEqual([0, 1]);
  await board.reached();
  expect(stepsOf(await board.show(id))).toEqual(['plan']);
  expect((await board.run(['wait', id, '--timeout=1ms'])).code).toBe(4);
});

for (const state of ['setup', 'plan', 'gate', 'build', 'check']) {
  test(`cancel during ${state} ends the tree and keeps the work`, async ({ board }) => {
    const hang = `touch "${board.flag('hanging')}"; sleep 1000`;
    await board.project(undefined, ...(state === 'setup' || state === 'check' ? [`--${state}`, hang] : []));
    board.agent((a) => (a.step === a.data ? (a.write('unfinished.txt'), a.hang()) : a.work()), state);
    const id = await board.add();
    await board.ok('start', id);
    if (state !== 'setup' && state !== 'plan') await board.wait(id);
    if (state === 'build' || state === 'check') await board.ok('approve', id);
    if (state !== 'gate') await board.reached();

    const task = await board.ok('cancel', id);
    expect(board.runProcesses()).toEqual([]);
    expect(await board.wait(id)).toMatchObject({
      code: 0,
      column: 'backlog',
      ralphStatus: 'none',
      activity: 'idle',
      stop: null,
    });
    expect(
      existsSync(join(task.worktree, state === 'plan' || state === 'build' ? 'unfinished.txt' : 'README.md')),
    ).toBe(true);
  });
}

test('a failing set-up stops the task with its output, and Retry runs it again', async ({ board }) => {
  await board.project(undefined, '--setup', `echo no compiler; test -f "${board.flag('fixed')}"`);
  const task = await board.quick();
  expect(task).toMatchObject({
    ralphStatus: 'failed',
    stop: { reason: 'setup', message: expect.stringContaining('no compiler') },
  });
  board.raise('fixed');
  expect(await board.after('resume', task.id)).toMatchObject({ ralphStatus: 'completed', verified: false });
});

test("a repository's own loop runs once trusted, from a copy that works", async ({ board }) => {
  const script = `#!/bin/sh
cat .ralph/PROMPT_build.md .ralph/specs/*
if [ "$1" = plan ]; then echo "- [ ] Do it ($2)" > .ralph/IMPLEMENTATION_PLAN.md; exit; fi
sed -i 's/\\[ \\]/[x]/' .ralph/IMPLEMENTATION_PLAN.md; echo built > built.txt
`;
  board.write({
    '.ralph/loop.sh': script,
    '.ralph/PROMPT_build.md': 'Study .ralph/specs/*',
    '.ralph/.venv/big': 'x',
    '.ralph/IMPLEMENTATION_PLAN.md': '- [ ] Old',
  });
  await board.project(undefined, '--loop-plan-args', 'plan "two words"', '--check', 'test -f built.txt');
  const id = await board.add();
  expect(await board.refused('start', id)).toContain('must be trusted');
  await board.ok('project', 'set', '--trust');

  const { worktree } = await board.after('start', id);
  expect((await board.ok('plan', id)).markdown).toBe('- [ ] Do it (two words)\n');
  expect(existsSync(join(worktree, '.ralph-vibe-kanban/.venv'))).toBe(false);
  expect(statSync(join(worktree, '.ralph-vibe-kanban/loop.sh')).mode & 0o100).toBeTruthy();

  board.write({ '.ralph/loop.sh': `${script}# changed\n` });
  expect(await board.refused('approve', id)).toContain('must be trusted');
  const task = await board.after('approve', id, '--yes');
  expect(task).toMatchObject({ ralphStatus: 'completed', verified: true });
  expect(board.files(task.branch)).toEqual(['README.md', 'built.txt']);
  expect((await board.run(['logs', id, '--raw'])).stdout).toMatch(/Study \.ralph-vibe-kanban\/specs[^]*Spec of A task/);
  expect(board.calls()).toEqual([]);
});

test("a repository's own loop is held to the checks, and is not restarted", async ({ board }) => {
  board.commit({ '.ralph/loop.sh': '#!/bin/sh\necho x >> work.txt\n' });
  await board.project(undefined, '--trust', '--check', 'test ! -f work.txt');
  const task = await board.quick();
  expect(task).toMatchObject({ ralphStatus: 'failed', stop: { reason: 'checks-failed' } });
  expect(stepsOf(task).filter((step) => step === 'build')).toHaveLength(1);

  board.git('rm', '--quiet', '-r', '.ralph');
  await board.ok('project', 'set', '--check', 'false');
  expect((await board.after('resume', task.id)).stop.message).toContain('loop.sh is missing');
});

test('adding a project says what is wrong with a folder, and trusts no detected command unasked', async ({ board }) => {
  const plain = join(board.scratch, 'plain');
  mkdirSync(plain);
  expect(await board.refused('project', 'add', plain)).toContain('is not a git repository');
  board.gitIn(plain, 'init', '--quiet');
  expect(await board.refused('project', 'add', plain)).toContain('has no commit yet');

  board.commit({ 'package.json': '{"scripts":{"test":"node --test"}}', 'package-lock.json': '{}' });
  const added = await board.run(['project', 'add', board.repo]);
  expect(added.stderr).toContain("--setup 'npm ci' --check 'npm test'");
  expect((await board.ok('project', 'list'))[0].settings).toMatchObject({
    checks: [],
    setup: '',
    base: 'main',
    permissions: 'guarded',
  });
  expect(board.git('status', '--porcelain', '--ignored')).toBe('');
});

test('flags are read in both spellings, and bad ones are usage errors', async ({ board }) => {
  await board.project();
  expect((await board.ok('project', 'set', '--max-iterations=5', '--run-timeout', '90s')).settings).toMatchObject({
    maxIterations: 5,
    runTimeoutMs: 90_000,
    push: true,
  });
  for (const flags of [
    ['--max-iterations=five'],
    ['--budget', '-1'],
    ['--idle-timeout', '10'],
    ['--agent', 'demo'],
    ['--nope'],
    ['--concurrency', '1000'],
  ]) {
    expect((await board.run(['project', 'set', ...flags])).code, flags.join(' ')).toBe(2);
  }
  expect((await board.run(['task', 'add', ' '])).code).toBe(2);
  expect(await board.refused('task', 'show', 'zzz')).toContain('no task "zzz"');
});

test('a damaged database is refused with a message, and left as it is', async ({ board }) => {
  await board.project();
  await board.ok('quit');
  board.write({ 'ralphboard.db': 'not a database, but long enough to have a header of sorts'.repeat(100) }, board.home);
  expect(await board.refused('status')).toContain('is damaged');
  expect(board.read(join(board.home, 'ralphboard.db'))).toMatch(/^not a database/);
});

const RUNS_A_TASK = isSoak ? 150 : 30;

test(`no output is lost in ${2 * RUNS_A_TASK} pty runs @soak`, async ({ board }) => {
  const agent = 'seq 1 5000; echo "END $RALPHBOARD_ITERATION"';
  await board.ok(
    'project',
    'add',
    '--agent-command',
    agent,
    `--max-iterations=${RUNS_A_TASK}`,
    '--max-no-progress=1000',
  );
  const ids = [await board.startQuick('One'), await board.startQuick('Two')];
  const numbers = Array.from({ length: 5000 }, (_, index) => `${index + 1}\n`).join('');
  const expected = Array.from({ length: RUNS_A_TASK }, (_, index) => `${numbers}END ${index + 1}\n`).join('');
  for (const id of ids) expect((await board.run(['logs', id, '--raw', '--follow'])).stdout === expected).toBe(true);
});

import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, stepsOf, test, type Board } from './support/board';
import { scriptGitHub } from './support/github';

const isListedVerified = async (board: Board) => (await board.ok('task', 'list'))[0].verified;

test('changing the checks makes work unverified, until they are run', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id } = await board.quick();
  await board.ok('project', 'set', '--check', 'test -f README.md');
  expect([await isListedVerified(board), (await board.show(id)).verified]).toEqual([false, false]);
  expect(await board.refused('merge', id)).toContain('the checks have changed');

  expect((await board.after('verify', id)).verified).toBe(true);
  expect((await board.ok('task', 'edit', id, '--check', 'true')).verified).toBe(false);
});

test('checks that change while they run are run again', async ({ board }) => {
  const slow = `touch "${board.flag('hanging')}"; until [ -f "${board.flag('go')}" ]; do sleep 0.05; done`;
  await board.project(undefined, '--check', slow);
  const id = await board.startQuick();
  await board.reached();
  await board.ok('project', 'set', '--check', 'true');
  board.raise('go');
  expect(await board.wait(id)).toMatchObject({ verified: true, evidence: { checks: [{ command: 'true' }] } });
});

test('a file edited in the worktree makes work unverified, and is never merged unseen', async ({ board }) => {
  board.commit({ 'src/deep/code.txt': 'old\n' });
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.quick();
  board.write({ 'unseen.txt': 'by hand' }, worktree);
  expect(await board.refused('merge', id)).toContain('unverified');
  expect(board.files('main')).not.toContain('unseen.txt');

  rmSync(join(worktree, 'unseen.txt'));
  expect((await board.show(id)).verified).toBe(true);
  board.write({ 'src/deep/code.txt': 'new\n' }, worktree);
  await expect.poll(() => isListedVerified(board), { timeout: 5000 }).toBe(false);

  expect((await board.after('verify', id)).verified).toBe(true);
  await board.ok('quit');
  board.write({ 'src/deep/code.txt': 'while the app was closed\n' }, worktree);
  expect(await isListedVerified(board)).toBe(false);
});

test('a file in a folder that was made a while before makes work unverified too', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { worktree } = await board.quick();
  await isListedVerified(board);
  mkdirSync(join(worktree, 'new', 'deeper'), { recursive: true });
  expect(await isListedVerified(board)).toBe(true);
  board.write({ 'new/deeper/file.txt': 'by hand' }, worktree);
  await expect.poll(() => isListedVerified(board), { timeout: 5000 }).toBe(false);
});

test('an edit in the worktree while the checks run stays there, and is not part of what is proven', async ({
  board,
}) => {
  const slow = `touch "${board.flag('hanging')}"; until [ -f "${board.flag('go')}" ]; do sleep 0.05; done`;
  await board.project(undefined, '--check', slow);
  const id = await board.startQuick();
  await board.reached();
  const { worktree } = await board.show(id);
  board.write({ 'README.md': 'By hand' }, worktree);
  board.raise('go');
  await board.wait(id);
  expect(await board.show(id)).toMatchObject({ verified: false, evidence: { checks: [{ passed: true }] } });
  expect(board.read(join(worktree, 'README.md'))).toBe('By hand');
});

test("what an item's check leaves in the worktree is named in its log, with where it is kept", async ({ board }) => {
  board.commit({ 'specs/a/tasks.md': '- [ ] 1.1 One\n  - Verify: `echo x > report.txt`\n' });
  await board.project(undefined, '--trust');
  const { id } = await board.after('start', (await board.ok('import', 'specs/a/tasks.md')).id);
  const { stdout } = await board.run(['logs', id]);
  const [, ref] = /report.txt are not part of the work. They are kept as (\S+)\./.exec(stdout);
  expect(board.files(ref)).toContain('report.txt');
});

test("a started card's base can be changed, unless that would bring the old base's commits along", async ({
  board,
}) => {
  board.git('branch', 'older');
  board.commit({ 'only-on-main.txt': 'x' });
  board.git('branch', 'release');
  await board.project(undefined, '--check', 'true');
  const { id } = await board.quick();
  expect(await board.refused('task', 'edit', id, '--base', 'older')).toContain('1 commit of main');

  expect(await board.after('task edit', id, '--base', 'release')).toMatchObject({ base: 'release', verified: true });
  await board.ok('merge', id);
  expect(['release', 'main'].map((base) => board.files(base).includes(`${id}-1.txt`))).toEqual([true, false]);
});

test('started cards follow a base that is renamed', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id } = await board.quick();
  board.git('branch', '-m', 'trunk');
  await board.ok('project', 'set', '--base', 'trunk');
  expect(await board.wait(id)).toMatchObject({ base: 'trunk', verified: true });
  await board.ok('merge', id);
  expect(board.files('trunk')).toContain(`${id}-1.txt`);
});

test('a base that was deleted does not pass for renamed, unless the new one holds its work', async ({ board }) => {
  board.git('branch', 'older');
  board.commit({ 'only-on-main.txt': 'x' });
  await board.project(undefined, '--check', 'true');
  const { id } = await board.quick();
  const tip = board.git('rev-parse', 'main');
  board.git('checkout', 'older');
  board.git('branch', '-D', 'main');
  await board.ok('project', 'set', '--base', 'older');
  expect((await board.wait(id)).base).toBe('main');
  expect(await board.refused('task', 'edit', id, '--base', 'older')).toContain('1 commit of main');

  board.git('merge', '--squash', tip);
  board.git('commit', '-m', 'Squashed');
  expect(await board.after('task edit', id, '--base', 'older')).toMatchObject({ base: 'older', verified: true });
});

for (const where of ['task', 'project']) {
  test(`a setting of the ${where} wins over an earlier flag of the pipeline`, async ({ board }) => {
    await board.project((a) => (a.step === 'research' ? a.say('Found') : a.work()), '--check', 'true');
    const id = await board.add('Small', '--workflow', 'pipeline', '--estimate', 'S');
    expect((await board.run(['pipeline', id, '--auto-merge'])).code).toBe(3);
    await board.ok(...(where === 'task' ? ['task', 'edit', id] : ['project', 'set']), '--no-auto-merge');
    expect(await board.after('approve', id)).toMatchObject({ column: 'review', verified: true, merged: false });
  });
}

test('undoing a rewind puts the card back as it was, and asks before it drops newer work', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { runs, ...before } = await board.wait(await board.startBuilding());
  const { id, branch } = before;
  await board.ok('rewind', id, '1');
  await board.ok('rewind', id, 'undo');
  expect(await board.wait(id)).toEqual({ ...before, runs });

  await board.ok('rewind', id, '1');
  await board.after('resume', id);
  expect(await board.refused('rewind', id, 'undo')).toContain('off the branch');
  expect(board.files(branch)).toContain(`${id}-3.txt`);
  expect(await board.ok('rewind', id, 'undo', '--yes')).toMatchObject({ column: 'review', verified: true });
  expect(board.files(branch)).toEqual([`${id}-1.txt`, `${id}-2.txt`, 'README.md'].sort());
});

for (const [name, commands] of Object.entries({
  cancelled: [['cancel']],
  'deleted and restored': [
    ['task', 'delete', '--yes'],
    ['task', 'restore'],
  ],
})) {
  test(`a building card that was ${name} continues with its plan and its ticks`, async ({ board }) => {
    await board.project((a) => (a.step === 'build' && a.iteration === 2 ? a.hang() : a.work()));
    const id = await board.startBuilding();
    await board.reached();
    for (const command of commands) await board.ok(...command, id);
    const task = await board.after('resume', id);
    expect([task.ralphStatus, stepsOf(task)]).toEqual(['completed', ['plan', 'build', 'build', 'build']]);

    await board.ok('cancel', id);
    expect(stepsOf(await board.after('resume', id)), 'finished work costs no run').toEqual(stepsOf(task));
    await board.ok('cancel', id);
    // Version 2 is the plan as the builder left it.
    expect(await board.after('start', id)).toMatchObject({ ralphStatus: 'awaitingapproval', planVersion: 3 });
  });
}

test('a task stops when the one that it waits for is done and its pull request is closed', async ({ board }) => {
  const github = await scriptGitHub(board);
  await board.project(undefined, '--check', 'true');
  const first = await board.quick('First');
  const second = await board.startQuick('Second', '--after', first.id);
  await board.ok('pr', first.id);
  await board.ok('task', 'move', first.id, 'done', '--yes');
  expect((await board.show(second)).activity).toBe('waiting');

  github.pulls[0].state = 'CLOSED';
  await board.show(first.id);
  await expect
    .poll(async () => (await board.show(second)).stop, { timeout: 5000 })
    .toMatchObject({ reason: 'blocked', message: expect.stringContaining('pull request was closed') });
});

test('what a planner changes besides the plan is not part of the work', async ({ board }) => {
  await board.project((a) => {
    if (a.step === 'plan') a.sh('echo early > README.md; echo x > stray.txt; git add -A; git commit -qm Early');
    a.work();
  });
  const { id, branch, runs } = await board.wait(await board.startBuilding());
  expect(board.git('diff', '--name-only', 'main', branch)).toBe(`${id}-1.txt\n${id}-2.txt`);
  expect(board.git('log', '--format=%s', branch)).not.toContain('Early');
  const [, ref] = /README.md, stray.txt are not part of the work. They are kept as (\S+)\./.exec(runs[0].summary);
  expect(board.files(ref)).toContain('stray.txt');
});

for (const ending of ['cancel', 'crash']) {
  test(`a researcher's changes are taken back after a ${ending}, and a person's are not`, async ({ board }) => {
    await board.project((a) => {
      if (a.step !== 'research') return a.work();
      a.sh('echo spoiled > README.md; echo x > stray.txt');
      return a.hang();
    });
    const id = await board.add('A task', '--workflow', 'quick');
    await board.ok('task', 'move', id, 'research');
    await board.reached();
    await (ending === 'cancel' ? board.ok('cancel', id) : board.crash());
    const { worktree } = await board.wait(id);
    board.write({ 'by-hand.txt': 'mine' }, worktree);

    const { branch } = await board.after('task move', id, 'building');
    expect(board.git('diff', '--name-only', 'main', branch).split('\n').sort()).toEqual(
      [`${id}-1.txt`, 'by-hand.txt'].sort(),
    );
    expect(existsSync(join(worktree, 'stray.txt'))).toBe(false);
  });
}

test('a rewind and its undo take the version of the plan and its approval along', async ({ board }) => {
  await board.project((a) => {
    if (a.step === 'plan' && a.iteration === 2) a.write('IMPLEMENTATION_PLAN.md', '- [ ] Something else\n');
    else a.work();
  });
  const { id, items } = await board.wait(await board.startBuilding());
  const shown = async () => {
    const { versions, approvedVersion } = await board.ok('plan', id);
    const { version, markdown } = versions.at(-1);
    return { isFirst: markdown === versions[0].markdown, isApproved: version === approvedVersion };
  };
  await board.ok('cancel', id);
  await board.after('start', id);
  await board.after('approve', id);
  expect(await shown()).toEqual({ isFirst: false, isApproved: true });

  expect((await board.ok('rewind', id, '2')).items).toEqual(items);
  expect(await shown()).toEqual({ isFirst: true, isApproved: true });
  await board.ok('cancel', id);
  await board.after('start', id);
  expect((await board.ok('rewind', id, 'undo')).ralphStatus).toBe('completed');
  expect(await shown()).toEqual({ isFirst: false, isApproved: true });
});

test('planning again can be cancelled, and the earlier plan is then there to approve', async ({ board }) => {
  await board.project((a) => (a.step === 'plan' && a.iteration === 2 ? a.hang() : a.work()));
  const { id, items } = await board.wait(await board.startBuilding());
  await board.ok('cancel', id);
  await board.ok('start', id);
  await board.reached();
  await board.ok('cancel', id);
  expect(await board.after('resume', id)).toMatchObject({ ralphStatus: 'awaitingapproval', planVersion: 2, items });
});

test('a blocked card says so when the way is clear again', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const first = await board.quick('First');
  const second = await board.startQuick('Second', '--after', first.id);
  const stop = async () => (await board.show(second)).stop;
  const blocked = { reason: 'blocked', message: expect.stringContaining('was deleted') };
  await board.ok('task', 'delete', first.id, '--yes');
  await expect.poll(stop).toEqual(blocked);
  await board.ok('task', 'restore', first.id);
  expect(await stop()).toMatchObject({ reason: 'blocked', isLifted: true });
  await board.ok('task', 'delete', first.id, '--yes');
  expect(await stop()).toEqual(blocked);
  await board.ok('task', 'edit', second, '--after', '');
  expect(await stop()).toMatchObject({ reason: 'blocked', isLifted: true });
  expect((await board.after('resume', second)).verified).toBe(true);
});

test('a base that has gone is named as the cause', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const { id } = await board.quick();
  board.git('branch', '-m', 'trunk');
  await board.ok('verify', id);
  expect((await board.wait(id)).stop.message).toContain('The base branch main no longer exists');
});

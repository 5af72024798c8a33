import { join } from 'node:path';
import { isSoak, seeded } from './support/board';
import { expect, test } from './support/window';

test('cards are reordered by mouse and by keyboard, and the order persists @portable', async ({ board, ui }) => {
  await board.project();
  for (const title of ['One', 'Two', 'Three']) await board.add(title);
  await ui.open();
  await ui.drag('Three', ui.card('One'));
  await expect(ui.titles('Backlog')).toHaveText(['Three', 'One', 'Two']);
  await ui.carry('One', 'ArrowDown');
  await expect(ui.titles('Backlog')).toHaveText(['Three', 'Two', 'One']);
  await ui.page.keyboard.press('ArrowUp');
  await expect(ui.card('Two').locator('[data-handle]')).toBeFocused();

  await ui.page.reload();
  await expect(ui.titles('Backlog')).toHaveText(['Three', 'Two', 'One']);
  expect(board.calls()).toEqual([]);
});

test('a refused drag springs back, and a question comes before anything is killed', async ({ board, ui }) => {
  await board.project((a) => (a.step === 'plan' ? a.work() : a.hang()));
  const id = await board.add('Steered');
  const page = await ui.open();
  await ui.drag('Steered', ui.column('Plan Review'));
  await expect(page.getByText('Plan Review needs a plan')).toBeVisible();
  await expect(ui.card('Steered', 'Backlog')).toBeVisible();
  await ui.drag('Steered', ui.column('Building'));
  await expect(ui.dialog).toContainText('Build without a plan?');
  await ui.look('question');
  await ui.button('Cancel').click();

  await ui.carry('Steered', 'ArrowRight', 'ArrowRight');
  await expect(ui.card('Steered', 'Plan Review').locator('[data-handle]')).toBeFocused();
  await ui.carry('Steered', 'ArrowRight');
  await ui.button('Approve & Build').click();
  await board.reached();
  await ui.drag('Steered', ui.column('Done'));
  await expect(ui.dialog).toContainText('still at work');
  expect((await board.show(id)).runs.at(-1).endedAt).toBeNull();
  await page.getByLabel('Just mark it done').check();
  await ui.button('Mark done').click();
  await expect(ui.dialog).toBeHidden();
  await expect(ui.card('Steered', 'Done')).toBeVisible();
  expect(board.runProcesses()).toEqual([]);
});

test('rapid moves from the window and the command line leave at most one agent @soak', async ({ board, ui }) => {
  const moves = isSoak ? 200 : 20;
  test.setTimeout(60_000 + moves * 2000);
  const lock = board.flag('writer');
  // The lock is held for as long as the agent lives, so a second agent in the worktree would find it taken.
  const agent = `exec 9>"${lock}"; flock -n 9 || touch "${board.flag('overlap')}"; ralphboard task move "$RALPHBOARD_TASK_ID" review; sleep 1000`;
  await board.ok('project', 'add', '--agent-command', agent);
  const id = await board.startQuick();
  const page = await ui.open();
  const random = seeded(4);
  const pick = () => ['research', 'planning', 'building', 'review'][Math.floor(random() * 4)];
  const pairs = Array.from({ length: moves / 2 }, () => [pick(), pick()]);
  const fromWindow = (column) =>
    page.evaluate((move) => window.ralphboard.request('task.move', move), {
      id,
      column,
      answer: { kind: 'build-without-plan' },
    });
  for (const [first, second] of pairs) {
    const [typed, dragged] = await Promise.all([board.run(['task', 'move', id, first, '--yes']), fromWindow(second)]);
    expect([typed.stderr, dragged.ok]).toEqual(['', true]);
  }

  await board.ok('task', 'move', id, 'planning');
  await expect
    .poll(async () => (await board.show(id)).runs.filter(({ endedAt }) => endedAt === null))
    .toMatchObject([{ step: 'plan' }]);
  expect((await board.show(id)).runs.length).toBeLessThanOrEqual(moves + 2);
  await board.ok('cancel', id);
  expect(board.runProcesses()).toEqual([]);
  expect(() => board.read(board.flag('overlap'))).toThrow('ENOENT');
});

test('each status has its look and its menu, and Needs you gathers them', async ({ board, ui }) => {
  await board.project(
    (a) => {
      if (a.prompt.includes('Spec of Breaks')) return (a.say('No such compiler'), process.exit(1));
      if (a.prompt.includes('Spec of Asks') && a.iteration === 1)
        return a.say('<question>Postgres or SQLite?</question>');
      return a.prompt.includes('Spec of Thinks') ||
        (a.prompt.includes('Spec of Hammers') && a.step === 'build' && a.iteration === 2)
        ? a.hang(a.step)
        : a.work();
    },
    '--check',
    'true',
  );
  await board.add('Waits');
  await board.ok('start', await board.add('Thinks'));
  await board.after('start', await board.add('Proposes'));
  await board.startBuilding('Hammers');
  for (const title of ['Finishes', 'Breaks', 'Asks']) await board.quick(title);
  const page = await ui.open();

  const expected = {
    Waits: ['', ['Start Ralph']],
    Thinks: ['Planning...', ['Cancel Ralph']],
    Proposes: ['Review Plan', ['View Plan', 'Run Plan Again', 'Cancel Ralph']],
    Hammers: [/Building\.\.\.\s*Iteration 2\s*1\/2/, ['Cancel Ralph']],
    Finishes: ['Complete', ['Finish…']],
    Breaks: [/Failed.*No such compiler/, ['Retry', 'Cancel Ralph']],
  };
  for (const [title, [text, entries]] of Object.entries(expected)) {
    await expect(ui.card(title)).toContainText(text);
    await ui.card(title).locator('[data-handle]').press('m');
    await expect(page.getByRole('menuitem')).toContainText(entries);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('menu')).toBeHidden();
  }
  await ui.look('board');

  await page.getByLabel('Filter').selectOption('Failed');
  await expect(page.locator('[data-handle]')).toHaveText(['Breaks']);
  await page.getByLabel('Filter').selectOption('All cards');
  await page.getByLabel('Search cards').fill('spec of hamm');
  await expect(page.locator('[data-handle]')).toHaveText(['Hammers']);
  await page.getByLabel('Search cards').clear();

  await page.keyboard.press('Control+j');
  await expect(ui.dialog.getByRole('heading', { level: 3 })).toHaveText([
    /Questions/,
    /Plans/,
    /Stopped/,
    /Ready for review/,
  ]);
  await ui.look('needs-you');
  await ui.button('Answer', ui.dialog).click();
  await page.getByRole('textbox', { name: 'The agent asks' }).fill('SQLite');
  await ui.button('Answer and resume').click();
  await expect(ui.dialog).toContainText('Ready for review (2)');
  await page.keyboard.press('Escape');

  await page.evaluate(() => localStorage.setItem('last-seen', String(Date.now() - 3_600_000)));
  await page.reload();
  await expect(page.getByRole('region', { name: 'While you were away' })).toContainText(
    /2 finished, 1 stopped, 1 plan ready[^]*No such compiler/,
  );
  await ui.select('Breaks');
  await ui.look('away');
});

test('the palette, undo for delete, and the trash', async ({ board, ui }) => {
  await board.project();
  await board.quick('Has work');
  const page = await ui.open();
  await expect(ui.card('Has work')).toBeVisible();
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Command palette' }).fill('has wo');
  await ui.look('palette');
  await page.keyboard.press('Enter');
  await expect(ui.pane).toContainText('Has work');

  for (const restore of ['Undo', 'Restore Has work']) {
    await ui.menu('Has work', 'Delete');
    await ui.button('Delete', ui.dialog).click();
    await expect(ui.button('Undo')).toBeVisible();
    await expect(ui.card('Has work')).toBeHidden();
    if (restore !== 'Undo')
      await ui.app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('trash').click());
    await ui.button(restore).click();
    await expect(page.locator('[data-column=review] [data-card]')).toHaveCount(1);
  }
  await ui.look('trash');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+/');
  await expect(ui.dialog).toContainText('Ctrl+K');
  await ui.look('shortcuts');
});

test('settings are validated, and the prompt preview is the prompt', async ({ board, ui }) => {
  board.write({ '.ralphboard/prompts/plan.md': 'Our own way of planning' });
  await board.project();
  const id = await board.add();
  const page = await ui.open();
  await ui.button('Settings').click();
  for (const section of ['Agent', 'Repository', 'Workflows', 'App', 'Spending', 'Storage', 'Doctor', 'Limits']) {
    await ui.tab(section);
    await expect(ui.dialog.getByRole('status')).toBeHidden();
    await ui.look(`settings-${section.toLowerCase()}`);
  }
  await page.getByLabel('Silence').fill('soon');
  await page.getByLabel('Agents at once').fill('1000');
  await page.getByLabel('Iterations', { exact: true }).fill('7');
  await ui.tab('Limits');
  await expect(ui.dialog.getByRole('alert')).toHaveText([/such as 90s/, /64/]);
  await expect
    .poll(async () => (await board.ok('project', 'list'))[0].settings)
    .toMatchObject({ maxIterations: 7, concurrency: 3 });

  await ui.tab('Prompts');
  const preview = await page.getByRole('region', { name: 'Prompt' }).textContent();
  await ui.look('settings-prompts');
  await board.after('start', id);
  expect([preview.startsWith('Our own way'), board.calls()[0].prompt]).toEqual([true, preview]);
});

test('the plan can be edited, and the dialog follows events and survives an error', async ({ board, ui }) => {
  await board.project();
  const id = await board.add('Edited');
  await board.after('start', id);
  const page = await ui.open();
  // The next request for the plan fails, as it would if the host were away.
  await ui.app.evaluate(({ ipcMain }) => {
    const real = ipcMain._invokeHandlers.get('request');
    let failures = 1;
    ipcMain._invokeHandlers.set('request', (event, method, params) =>
      method === 'plan.show' && failures-- > 0
        ? { ok: false, error: { message: 'No answer' } }
        : real(event, method, params),
    );
  });
  await ui.button('Review Plan').click();
  await expect(ui.dialog.getByRole('alert')).toContainText('No answer');
  await expect(ui.button('Approve & Build')).toBeDisabled();
  await expect(ui.dialog.getByRole('region', { name: 'Plan' })).toBeFocused();
  await ui.button('Retry').click();
  await board.after('replan', id);
  await expect(page.getByLabel('Version')).toHaveValue('2');

  await ui.button('Edit').click();
  await page.getByRole('textbox', { name: 'Plan', exact: true }).fill('- [ ] My only item');
  await ui.look('plan-edit');
  await page.reload();
  await ui.button('Review Plan').click();
  await ui.button('Save as a new version').click();
  await expect(page.getByLabel('Version')).toHaveValue('3');
  await page.getByLabel('Feedback for the next plan').fill('Mind the database');
  await ui.button('Approve & Build').click();
  await expect(ui.card('Edited', 'Review')).toContainText('Unverified');
  expect(board.calls('build')[0].prompt).toContain('Mind the database');
  expect((await board.show(id)).items).toEqual([{ id: '1', title: 'My only item', status: 'complete' }]);
});

test("a repository's loop is shown before it is trusted, can be answered, and its plan reviewed at once", async ({
  board,
  ui,
}) => {
  board.commit({
    '.ralph/loop.sh':
      '#!/bin/sh\nprintf "Install $2? "; read answer\necho "- [ ] Said $answer" > IMPLEMENTATION_PLAN.md\nsleep 1000; git push\n',
  });
  await board.project();
  await board.add('Looped');
  const page = await ui.open();
  await ui.menu('Looped', 'Start Ralph');
  await expect(ui.dialog).toContainText(/read answer[^]*never end by themselves[^]*and this one does/);
  await page.getByLabel('Arguments to plan').fill('plan rich');
  await ui.look('trust');
  await ui.button('Trust and run').click();

  await expect(ui.card('Looped', 'Planning')).toBeVisible();
  await ui.select('Looped');
  await expect(ui.terminal).toContainText('Install rich?');
  await page.locator('.xterm').click();
  await page.keyboard.type('yes\n');
  await ui.button('Review plan now', ui.card('Looped')).click();
  await expect(ui.dialog).toContainText('Said yes');
  await expect(ui.button('Approve & Build')).toBeEnabled();
  expect(board.runProcesses()).toEqual([]);
});

test('changes are live, cope with renames, binaries and a thousand files, and take comments', async ({ board, ui }) => {
  board.commit({ 'a-old.txt': 'stays the same\n'.repeat(20) });
  await board.project(
    async (a) => {
      a.write('b-code.ts', `export const answer = ${a.iteration};\n`);
      if (a.iteration > 1) return a.done();
      await a.until('go');
      a.sh('mv a-old.txt a-new.txt; head -c 100 /dev/zero > c.bin');
      for (let n = 0; n < 1000; n++) a.write(`many/${n}.txt`);
      a.say('Written');
      await a.until('finish');
      a.done();
    },
    '--check',
    'true',
  );
  const id = await board.startQuick('Big');
  board.write({ editor: `#!/bin/sh\necho "$1" > "${board.flag('edited')}"\n` }, join(board.scratch, 'bin'));
  await board.ok('settings', '--editor', 'editor');
  const page = await ui.open();
  await ui.select('Big');
  await ui.tab('Changes');
  await expect(ui.pane).toContainText('1 file');
  board.raise('go');
  await expect(ui.pane).toContainText('1,003 files');
  board.raise('finish');

  const files = page.getByRole('list', { name: 'Changed files' });
  expect(await files.getByRole('listitem').count()).toBeLessThan(60);
  await expect(ui.pane).toContainText('a-old.txt → a-new.txt');
  await files.getByText('c.bin').click();
  await expect(ui.pane).toContainText('A binary file');
  await files.getByText('b-code.ts').click();
  await ui.button('Split').click();
  await expect(ui.card('Big', 'Review')).toBeVisible();
  await ui.button('Add a comment on line 1').click();
  await page.keyboard.type('Make it two');
  await ui.look('comment');
  await ui.button('Request changes (1 comment)').click();
  await expect(ui.pane.locator('.diff')).toContainText('answer = 2');
  expect(board.calls()[1].prompt).toMatch(/In b-code\.ts, line 1:[^]*answer = 1[^]*Make it two/);

  await expect(ui.card('Big', 'Review')).toBeVisible();
  await ui.menu('Big', 'Open in editor');
  await board.reached('edited');
  await ui.menu('Big', 'Open a shell');
  await page.locator('.xterm').click();
  await page.keyboard.type('cat b-code.ts\n');
  await expect(ui.terminal).toContainText('answer = 2');
  await ui.look('shell');
  await ui.tab('Iterations');
  await ui.button('Rewind to iteration 1').click();
  await ui.button('Rewind', ui.dialog).click();
  await expect(ui.button('Undo rewind')).toBeVisible();
  expect(board.read(join((await board.show(id)).worktree, 'b-code.ts'))).toContain('= 1');
});

test('a long log is paged, searched and copied, and is there after a restart', async ({ board, ui }) => {
  await board.ok(
    'project',
    'add',
    '--agent-command',
    'seq -f "line %g of a log that is rather long" 100000; touch x; echo "<promise>COMPLETE</promise>"',
  );
  await board.quick('Chatty');
  await board.ok('quit');
  const page = await ui.open();
  await ui.select('Chatty');
  await ui.tab('Log');
  await expect(ui.terminal).toContainText('line 100000 of');
  await ui.button('Start of the log').click();
  await expect(ui.pane).toContainText('0 B to 1 MB');
  await page.getByLabel('Search the log').fill('line 12 of');
  await expect(ui.terminal).toContainText('line 12 of');
  await ui.button('Copy the log').click();
  await expect.poll(() => ui.app.evaluate(({ clipboard }) => clipboard.readText())).toBe('line 12 of');
});

test('a PRD is imported with a preview, and its items, graph and documents are in the pane', async ({ board, ui }) => {
  const tasks = [
    { id: 'a', description: 'Investigate slow carts', humanReview: true },
    { id: 'b', description: 'Cache the totals', dependencies: ['a'] },
    { id: 'c', description: 'Show the totals', dependencies: ['a'] },
  ];
  board.commit({ 'prd.json': JSON.stringify({ name: 'Faster carts', tasks }) });
  await board.project((a) =>
    a.step === 'review'
      ? a.verdict('APPROVED')
      : a.step === 'architect'
        ? a.say('Totals are **summed** twice.')
        : a.write(a.item),
  );
  const page = await ui.open();
  await expect(ui.column('Backlog')).toBeVisible();

  const cdp = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(board.repo, 'prd.json')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await cdp.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data });
  await expect(ui.dialog).toContainText(/3 items, 0 done[^]*pushed to the remote/);
  await ui.look('import');
  await ui.button('Import').click();
  await ui.button('Start Ralph').click();

  await expect(ui.pane.locator('strong')).toHaveText('summed');
  await ui.look('items');
  await ui.button('Accept').click();
  await ui.button('Graph').click();
  await expect(
    page.getByRole('group', { name: 'Dependency graph' }).getByRole('img', { name: 'Complete' }),
  ).toHaveCount(3);
  await ui.look('graph');
});

test("a pipeline's cards show their parent and worker, and the critique stands beside the plan", async ({
  board,
  ui,
}) => {
  await board.project(
    (a) => {
      if (a.step === 'split')
        return a.answer({
          tasks: ['Schema', 'Screens'].map((title) => ({ id: title.toLowerCase(), title, spec: title, estimate: 'S' })),
        });
      return a.step === 'plan' ? a.work() : a.verdict('NEEDS_ITERATION', 'There is no rollback.');
    },
    '--review',
    'interactive',
  );
  await board.add('Accounts', '--workflow', 'pipeline', '--estimate', 'L');
  const page = await ui.open();
  await ui.button('More').click();
  await page.getByRole('menuitem', { name: 'Run the Pipeline' }).click();
  await expect(ui.card('Accounts')).toContainText(/Review Plan.*Validator\s*L/);
  await expect(ui.card('Schema')).toContainText(/^Accounts/);
  await ui.select('Accounts');
  await expect(ui.pane.locator('[aria-current=step]')).toContainText('validator');
  await ui.look('pipeline');
  await ui.button('Review Plan', ui.card('Schema')).click();
  await expect(ui.dialog).toContainText(/First item[^]*There is no rollback/);
  await ui.look('critique');
});

import { join } from 'node:path';
import { expect, test } from './support/window';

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
  await expect(files).toContainText(/many.*0\.txt.*1\.txt.2\.txt/);
  await files.getByText('many').click();
  await files.getByText('a-new.txt').click();
  await expect(ui.pane).toContainText('a-old.txt → a-new.txt');
  await files.getByText('c.bin').click();
  await expect(ui.pane).toContainText('A binary file');
  await files.getByText('b-code.ts').click();
  await ui.button('Split').click();
  await expect(ui.card('Big', 'Review')).toBeVisible();
  const code = page.getByRole('region', { name: 'Changes in b-code.ts' });
  await ui.button('Add a comment on line 1', code).click();
  await page.keyboard.type('Make it two');
  await ui.look('comment');
  await ui.button('Request changes (1 comment)').click();
  await expect(code).toContainText('answer = 2');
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

  // The list of matches takes rows from the terminal too, at a moment that a test cannot choose.
  const rows = page.locator('.xterm-rows > div');
  const before = await rows.count();
  await page.setViewportSize(await page.evaluate(() => ({ width: innerWidth, height: innerHeight - 60 })));
  await expect.poll(() => rows.count()).toBeLessThan(before);
  await ui.app.evaluate(({ clipboard }) => clipboard.clear());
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

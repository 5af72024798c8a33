import { expect, test } from './support/window';

test('a stop leads to its log and its setting, all logs are searched, and a rewind is marked', async ({
  board,
  ui,
}) => {
  const agent = (a) => (
    a.write(`${a.iteration}.txt`),
    a.say(`Needle ${a.iteration}\n${'hay\n'.repeat(100)}`),
    a.done()
  );
  await board.project(agent, '--check', 'test ! -f 1.txt || { echo Cart is empty; exit 1; }', '--max-iterations=3');
  const { id } = await board.quick('Stuck');
  expect((await board.run(['logs', id, '--search', 'NEEDLE 2'])).stdout).toBe('== build 2\nNeedle 2\n1 match\n');
  const page = await ui.open();
  await expect(ui.card('Stuck')).toContainText(
    /^StuckOut of iterationsNot done after 3 iterations\. The check test ! -f/,
  );
  await ui.select('Stuck');
  await ui.button("See the check's log").click();
  await expect(ui.terminal).toContainText('Cart is empty');

  const search = page.getByLabel('Search the log');
  await search.fill('thimble');
  await expect(ui.pane).toContainText('No matches');
  await search.fill('needle');
  await expect(ui.pane).toContainText('3 matches');
  await expect(ui.terminal).toContainText('Needle 3');
  await search.press('Shift+Enter');
  await expect(ui.terminal).toContainText('Needle 1');
  await ui.look('log-search');

  await ui.button('Setting: Iterations').click();
  await expect(page.getByRole('textbox', { name: 'Iterations', exact: true })).toBeFocused();
  await page.keyboard.press('Escape');

  await ui.tab('Iterations');
  await ui.button('Rewind to iteration 1').click();
  await ui.button('Rewind', ui.dialog).click();
  await expect(ui.pane.locator('[aria-current=step]')).toContainText('Iteration 1Current');
  await expect(ui.pane.getByText('Rewound', { exact: true })).toHaveCount(2);
  await ui.look('rewound');
  await ui.button('Undo rewind').click();
  await expect(ui.pane.locator('[aria-current=step]')).toContainText('Iteration 3Current');
});

test('the board keeps up with a card that moves on in mid-drag, a change of project, and a wake', async ({
  board,
  ui,
}) => {
  await board.project((a) => (a.step === 'plan' ? a.until('go').then(a.work) : a.work()), '--check=true');
  await board.add('Unstarted');
  await board.ok('start', await board.add('Moving'));
  const built = await board.quick('Built');
  const page = await ui.open();
  await ui.drag('Unstarted', ui.column('Review'));
  await expect(page.getByText('Nothing has been built yet')).toBeVisible();
  await expect(ui.card('Unstarted', 'Backlog')).toBeVisible();

  const { x, y } = await ui.card('Moving', 'Planning').boundingBox();
  await page.mouse.move(x + 20, y + 15);
  await page.mouse.down();
  await page.mouse.move(x + 30, y + 25, { steps: 3 });
  await expect(page.locator('[data-dragging]')).toHaveCount(1);
  board.raise('go');
  await expect(ui.card('Moving', 'Plan Review')).toBeVisible();
  await page.mouse.up();
  await expect(page.getByText('has moved on to Plan Review')).toBeVisible();
  expect(board.calls('plan')).toHaveLength(1);

  // Merged while the machine slept. The next look by the clock is most of a minute away.
  board.git('merge', '--quiet', built.branch);
  await ui.app.evaluate(({ powerMonitor }) => void powerMonitor.emit('resume'));
  await expect(ui.card('Built', 'Done')).toBeVisible({ timeout: 15_000 });

  await ui.select('Moving');
  await page.evaluate(() => window.ralphboard.request('project.addSample', {}));
  await ui.button(/^Project:/).click();
  await page.getByRole('menuitem', { name: /^Sample/ }).click();
  await expect(ui.pane).toBeHidden();
  await expect(ui.column('Building')).toContainText('Drop to build');
  await expect(ui.button('Start the card')).toBeVisible();
  await ui.look('sample');

  const { path } = (await board.ok('project', 'list'))[1];
  const second = await board.quick('Another wish', '--project', path, '--no-second-opinion');
  expect(second).toMatchObject({ verified: true, evidence: { handover: expect.stringContaining('is a script') } });
});

test('a card that makes no progress offers the note that it asks for', async ({ board, ui }) => {
  await board.project((a) => a.say('Nothing to do'), '--max-no-progress=1');
  const { id } = await board.quick('Idle');
  await ui.open();
  await ui.select('Idle');
  await ui.look('no-progress');
  await ui.button('Send a note…', ui.pane).click();
  await ui.dialog.getByRole('textbox').fill('Begin with the cart');
  await ui.button('Send', ui.dialog).click();
  await expect(ui.page.getByText('Note sent')).toBeVisible();
  await board.after('resume', id);
  expect(board.calls().at(-1).prompt).toContain('Begin with the cart');
});

test('a cancelled run does not read like a crash', async ({ board, ui }) => {
  await board.project((a) => a.hang());
  const id = await board.add('Cut short', '--workflow=quick');
  await board.ok('start', id);
  await expect.poll(() => board.calls().length).toBe(1);
  await board.ok('cancel', id);
  await ui.open();
  await ui.select('Cut short');
  await ui.tab('Log');
  await expect(ui.pane).toContainText('cost not reported');
  await expect(ui.pane).not.toContainText('exit code');
});

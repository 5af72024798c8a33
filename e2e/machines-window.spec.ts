import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startDesktop } from './support/desktop';
import { expect, test } from './support/machines';

const SERVER = `require('http').createServer((_, response) => response.end('Hello')).listen(process.env.PORT, 'localhost');`;

test('the main job on another machine, with the connection cut in mid-build and in mid-merge', async ({
  board,
  ui,
  serve,
}) => {
  const box = await serve('box');
  test.slow();
  box.commit({ 'server.cjs': SERVER });
  const agent = box.agent(async (a) => {
    if (a.step === 'review') return a.verdict('APPROVED');
    if (a.step === 'plan') return a.plan(`Read ${a.sh('cat .ralph-vibe-kanban/attachments/*')}`);
    a.say('Before the cut');
    await a.until('go');
    a.say('During the cut');
    await a.until('finish');
    a.say('After the cut');
    await a.until('end');
    a.work();
  });
  board.write(
    {
      code: `#!/bin/sh\nprintf '%s\\n' "$@" > '${board.flag('new')}'; mv '${board.flag('new')}' '${board.flag('editor')}'\n`,
    },
    join(board.scratch, 'bin'),
  );
  const page = await ui.open();
  const banner = page.getByRole('status', { name: 'Connection' });

  await ui.button('work on another machine').click();
  await page.getByLabel('Name').fill('box');
  await page.getByLabel('SSH destination').fill('box');
  await page.getByLabel('Command').fill('ralphbored');
  await ui.button('Add machine').click();
  await expect(ui.dialog.getByRole('alert')).toContainText('Install Ralphboard there');
  await page.getByLabel('Command').fill('');
  await ui.button('Add machine').click();
  await expect(page.getByRole('listitem', { name: 'box' })).toContainText('Connected');
  await ui.look('machines');

  await ui.button('Add project…').click();
  await ui.button('Up').click();
  await expect(ui.button('my répo')).toBeVisible();
  await ui.look('remote-folder');
  await ui.button('my répo').click();
  await ui.button('Choose').click();
  await ui.dialog.getByLabel('Agent', { exact: true }).selectOption('custom');
  await expect(ui.button('Add project', ui.dialog)).toBeDisabled();
  await ui.dialog.getByLabel('Agent command').fill(agent);
  await ui.dialog.getByRole('radio', { name: /^Full/ }).check();
  await ui.dialog.getByLabel('Checks').fill('test -f *-2.txt || test -f *-1.txt');
  await ui.dialog.getByLabel('Preview command').fill('node server.cjs');
  await ui.button('Add project').click();

  await ui.button('Write a spec').click();
  await page.getByLabel('Title').fill('Far away');
  await page.getByRole('textbox', { name: 'Spec' }).fill('See the notes.');
  board.write({ 'notes.txt': 'the notes' }, board.scratch);
  await ui.dropFile(join(board.scratch, 'notes.txt'), page.getByRole('textbox', { name: 'Spec' }));
  await expect(ui.dialog).toContainText('notes.txt');

  // An answer that comes late leaves the next task's draft alone.
  box.wire.losesAnswers = true;
  await ui.button('Add to Backlog').click();
  await expect.poll(() => existsSync(join(box.home, 'attachments'))).toBe(true);
  await page.keyboard.press('Escape');
  await ui.button('New task').click();
  await page.getByLabel('Title').fill('The next one');
  box.wire.cut();
  box.wire.mend();
  await expect(page.locator('[data-card]')).toHaveCount(1);
  await expect(page.getByLabel('Title')).toHaveValue('The next one');
  await page.keyboard.press('Escape');
  await ui.drag('Far away', ui.column('Planning'));
  await ui.button('Review Plan').click();
  await expect(ui.dialog).toContainText('Read the notes');
  await ui.button(/^Approve/, ui.dialog).click();
  await expect(ui.card('Far away', 'Building')).toBeVisible();
  await ui.select('Far away');
  await ui.tab('Log');
  await expect(ui.terminal).toContainText('Before the cut');

  box.wire.cut();
  await expect(banner).toContainText('Disconnected');
  await ui.look('disconnected');
  await ui.menu('Far away', 'Cancel Ralph');
  await expect(page.getByText('box is not connected. Try again')).toBeVisible();
  box.raise('go');
  const [{ id }] = await box.ok('task', 'list');
  await expect.poll(async () => (await box.run(['logs', id])).stdout).toContain('During the cut');
  box.wire.mend();
  await expect(ui.terminal).toContainText('During the cut');
  await expect(banner).toBeHidden();
  box.raise('finish');
  await expect(ui.terminal).toContainText('After the cut');
  box.raise('end');
  await expect(ui.card('Far away', 'Review')).toContainText('Verified');
  await ui.tab('Changes');
  await expect(ui.pane).toContainText(/\w{12}-\d\.txt/);

  const { worktree } = await box.show(id);
  await ui.menu('Far away', 'Open in editor');
  await board.reached('editor');
  expect(board.read(board.flag('editor'))).toBe(`--remote\nssh-remote+box\n${worktree}/\n`);
  await ui.menu('Far away', 'Open a shell');
  await expect(ui.terminal).toContainText(/[$#] /);
  await page.keyboard.type('echo "$HOME" > "$HOME/typed"; echo $((6 * 7))\n');
  await expect(ui.terminal).toContainText('42');
  expect(existsSync(join(box.env.HOME, 'typed'))).toBe(true);

  // The shell is opened again after a cut, and takes no keys that are meant for something else.
  const search = page.getByPlaceholder('Search', { exact: true });
  const firstTerminal = await ui.terminal.elementHandle();
  await search.focus();
  box.wire.cut();
  box.wire.mend();
  await firstTerminal.waitForElementState('hidden');
  await expect(ui.terminal).toContainText('42');
  await expect(search).toBeFocused();

  await ui.app.evaluate(({ shell }) => void (shell.openExternal = async (url) => void (globalThis.opened = url)));
  await ui.menu('Far away', 'Run');
  await expect(ui.pane).toContainText(/It answers at \S+ on box/);
  await ui.button('Open', ui.pane).last().click();
  await expect.poll(() => ui.app.evaluate(() => globalThis.opened)).toBeTruthy();
  const url = await ui.app.evaluate(() => globalThis.opened);
  const preview = () => fetch(url).then((response) => response.text(), String);
  expect(url).not.toBe((await box.ok('preview', id)).url);
  expect(await preview()).toBe('Hello');

  // The request arrives, and its answer is lost.
  box.commit({ 'moved.txt': 'The base has moved on\n' });
  box.write({
    '.git/hooks/commit-msg': `#!/bin/sh\necho x >> '${box.flag('merging')}'\nuntil [ -e '${box.flag('land')}' ]; do sleep 0.05; done\n`,
  });
  await ui.tab('Changes');
  await ui.button('Finish…', ui.pane).click();
  await expect(ui.button(/^Merge/, ui.dialog)).toBeEnabled();
  box.wire.losesAnswers = true;
  await ui.button(/^Merge/, ui.dialog).click();
  await box.reached('merging');
  box.wire.cut();
  await expect(page.getByText('Disconnected.')).toBeAttached();
  box.raise('land');
  expect(await box.wait(id)).toMatchObject({ merged: true });
  box.wire.mend();
  await expect(ui.dialog).toBeHidden();
  await expect(ui.card('Far away', 'Done')).toBeVisible();
  await expect(page.locator('[data-sonner-toast][data-type=error]', { hasText: /merge|lost/ })).toHaveCount(0);
  expect(box.read(box.flag('merging'))).toBe('x\n');
  await expect.poll(preview).toContain('fetch failed');
  expect(await board.ok('project', 'list')).toEqual([]);

  await ui.button('Settings').click();
  await ui.tab('Doctor');
  await expect(ui.dialog).toContainText(box.home);
  await ui.button('Run the self-test').click();
  await ui.tab('Storage');
  await ui.tab('Doctor');
  const held = page.getByRole('region', { name: 'Self-test' }).getByRole('img', { name: 'ok' });
  await expect(held).toHaveCount(3, { timeout: 90_000 });
  await ui.look('self-test');
});

test('two machines at once: in the switcher, Needs you, the tray, notifications and the report', async ({
  board,
  ui,
  serve,
}) => {
  const [desktop, north, south] = await Promise.all([startDesktop(board), serve('north'), serve('south')]);
  const planner = async (a) => {
    await a.until('go');
    a.work();
  };
  await Promise.all([north.project(planner, '--check=true'), south.project(planner), north.join()]);
  const [one, two] = await Promise.all([north.add('Up north'), south.add('Down south')]);
  await Promise.all([north.ok('start', one), south.ok('start', two), south.ok('settings', '--daily-budget', '7')]);
  let page = await ui.open({ env: desktop.env });
  await ui.app.evaluate(({ Tray }) => {
    const { setContextMenu } = Tray.prototype;
    Tray.prototype.setContextMenu = function (menu) {
      globalThis.trayLines = menu.items.map(({ label }) => label).join('\n');
      setContextMenu.call(this, menu);
    };
  });
  const tray = () => ui.app.evaluate(() => globalThis.trayLines ?? '');
  await board.project();
  await south.join();
  await expect.poll(tray).toMatch(/north: Up north[^]*south: Down south|south: Down south[^]*north: Up north/);
  await ui.button(/^Project: /).click();
  await ui.look('switcher');
  await page.getByRole('menuitem', { name: 'my répo on south', exact: true }).click();
  await expect(page.getByRole('banner')).toContainText('of $7.00 today');

  north.raise('go');
  await expect.poll(desktop.notifications).toContain('Plan ready for review (north)');
  south.wire.cut();
  await expect.poll(tray).toContain('south: not connected');
  south.raise('go');
  await south.wait(two);
  await page.keyboard.press('Control+E');
  const report = page.getByRole('region', { name: 'Morning report' });
  await expect(report).toContainText(/Up north\s*my répo on north/);
  await expect(report).toContainText('south is not connected, so its cards are left out.');
  south.wire.mend();
  await expect.poll(desktop.notifications).toContain('Plan ready for review (south)');
  await expect(report).toContainText(/Down south\s*my répo on south/);

  await ui.resize(900, 560);
  await expect(ui.button('More')).toBeInViewport({ ratio: 1 });
  await ui.look('machines-small');
  await ui.resize(1280, 720);
  await ui.button(/^Needs you/).click();
  await expect(ui.dialog).toContainText('Plans to approve (2)');
  await ui.look('needs-you-machines');
  await ui.button('View Plan', ui.dialog.locator('div', { hasText: 'Up north' }).last()).click();
  await ui.button(/^Approve/, ui.dialog).click();
  await expect.poll(async () => (await north.show(one)).verified).toBe(true);
  expect((await south.show(two)).ralphStatus).toBe('awaitingapproval');

  await ui.button('Settings').click();
  await ui.tab('App');
  await page.getByLabel('Machine', { exact: true }).selectOption('north');
  await page.getByLabel('Daily cap in dollars').fill('3');
  await page.getByLabel('Daily cap in dollars').press('Enter');
  await expect.poll(async () => (await north.ok('settings')).dailyBudget).toBe(3);
  expect([(await south.ok('settings')).dailyBudget, (await board.ok('settings')).dailyBudget]).toEqual([7, 0]);
  await ui.look('settings-machine');
  await page.keyboard.press('Escape');

  // A host that was stopped stays so, also if the window did not see that, and a window that opens with no network still has the project.
  await ui.button(/^Project: /).click();
  await page.getByRole('menuitem', { name: 'my répo on south', exact: true }).click();
  await expect(ui.card('Down south')).toBeVisible();
  south.wire.cut();
  await south.stop();
  south.wire.mend();
  await expect(page.getByRole('status', { name: 'Connection' })).toContainText('was stopped on south');
  expect(await board.ok('machine', 'list')).toMatchObject([{ status: 'connected' }, { status: 'stopped' }]);
  await ui.button('Start it').click();
  await expect(page.getByRole('status', { name: 'Connection' })).toBeHidden();
  await board.stop();
  south.wire.cut();
  page = await ui.open({ env: desktop.env });
  await expect(page.getByText('Its cards are shown once it is connected')).toBeVisible();
  south.wire.mend();
  await expect(ui.card('Down south', 'Plan Review')).toBeVisible();

  await board.ok('machine', 'add', 'again', '--ssh', 'north', '--command', 'exec ralphboard');
  await ui.button('again is not connected').click();
  await expect(page.getByRole('listitem', { name: 'again' })).toContainText('has the same projects as north');
  await ui.button('Remove…', page.getByRole('listitem', { name: 'south' })).click();
  await ui.button('Remove').click();
  await expect(page.getByRole('dialog', { name: 'Settings for my répo', exact: true })).toBeVisible();
  await board.stop();
  desktop.stop();
});

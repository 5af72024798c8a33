import { join } from 'node:path';
import { picture } from './support/pictures';
import { expect, test, type Ui } from './support/window';

const LONG = 'A rather long sentence, which goes on. '.repeat(150);

/** In the smallest window, a dialog and its last button must be wholly on screen. */
async function fits(ui: Ui) {
  await expect(ui.dialog).toBeInViewport({ ratio: 1 });
  const last = ui.dialog.locator('> div.justify-end button').last();
  if ((await last.count()) > 0) await expect(last).toBeInViewport({ ratio: 1 });
  expect(
    await ui.dialog.evaluate(
      (dialog) => dialog.scrollHeight - dialog.clientHeight + dialog.scrollWidth - dialog.clientWidth,
    ),
  ).toBe(0);
}

test('what is written, pasted or dropped reaches the right card and its agent', async ({ board, ui }) => {
  await board.project((a) => (a.step === 'plan' ? a.work() : a.hang()));
  board.write({ 'data.csv': 'a,b', 'sketch.png': picture(90, 90, 200) }, board.scratch);
  await board.startQuick('Other');
  const page = await ui.open();
  await ui.button('New task').click();
  await page.getByLabel('Title').fill('Mine');
  await page.getByRole('textbox', { name: 'Spec' }).fill('The old text');
  await ui.pastePicture(picture(200, 90, 90));
  await expect(ui.dialog.getByRole('img', { name: 'image.png', exact: true })).toBeVisible();
  await ui.dropFile(join(board.scratch, 'data.csv'), page.getByRole('textbox', { name: 'Spec' }));
  await expect(ui.dialog).toContainText('data.csv');
  await ui.look('attach');
  await ui.button('Add to Backlog').click();

  await ui.menu('Mine', 'Edit spec');
  await board.ok('task', 'edit', (await board.ok('task', 'list'))[1].id, '--spec', 'From elsewhere');
  await expect(page.getByRole('textbox', { name: 'Spec' })).toHaveText('From elsewhere');
  await page.getByRole('textbox', { name: 'Spec' }).fill('The new text');
  await ui.button('Remove data.csv').click();
  await expect(ui.pane).not.toContainText('data.csv');
  await ui.button('Start Ralph').dblclick();
  await ui.button('Review Plan', ui.card('Mine')).click();
  expect(board.calls('plan')).toMatchObject([{ prompt: expect.stringMatching(/The new text[^]*image\.png/) }]);

  const choosing = page.waitForEvent('filechooser');
  await ui.button('Attach files', ui.dialog).click();
  await (await choosing).setFiles(join(board.scratch, 'sketch.png'));
  await expect(ui.dialog).toContainText('sketch.png');
  await ui.button('Approve & Build').click();
  await expect.poll(() => board.calls('build')[1]?.prompt).toContain('sketch.png');

  await ui.menu('Mine', 'Send a note…');
  await expect(ui.dialog.getByRole('textbox')).toBeFocused();
  await page.keyboard.type('Only for this one');
  await page.keyboard.press('Escape');
  await ui.menu('Other', 'Send a note…');
  await expect(ui.dialog.getByRole('textbox')).toHaveValue('');
  await page.keyboard.press('Escape');
  await ui.menu('Mine', 'Send a note…');
  await expect(ui.dialog.getByRole('textbox')).toHaveValue('Only for this one');
});

test('every dialog holds long text in the smallest window', async ({ board, ui }) => {
  await board.project(undefined, '--check=true');
  board.agent((a) => {
    if (a.prompt.includes('Spec of Asks')) return a.say(`<question>${a.data}</question>`);
    if (a.step === 'plan') return a.plan(a.data, a.data);
    a.write('work.txt');
    a.say(a.data);
    a.done();
  }, LONG);
  const titled = (word: string) => `${word} ${LONG}`.slice(0, 480);
  await Promise.all([
    board.quick(titled('Asks')),
    board.quick(titled('Built')),
    board.add(titled('Plans')).then((id) => board.after('start', id)),
    board.add(titled('Waits')),
  ]);
  board.write({
    '.ralph/loop.sh': `#!/bin/sh\n${'echo a line\n'.repeat(200)}`,
    'prd.json': JSON.stringify({ name: LONG, tasks: [{ id: 'a', description: LONG }] }),
  });
  const page = await ui.open();
  await ui.resize(900, 560);

  await ui.button('Answer').click();
  await expect(ui.dialog.getByRole('textbox')).toBeInViewport({ ratio: 1 });
  await ui.look('long-question');
  await page.keyboard.press('Escape');

  const menus = [
    ['Built', 'Finish…'],
    ['Built', 'Delete'],
    ['Plans', 'View Plan'],
    ['Waits', 'Start later…'],
    ['Waits', 'Task settings…'],
    ['Waits', 'Start Ralph'],
  ];
  const openers = [
    () => ui.button('Answer').click(),
    ...menus.map(
      ([card, entry]) =>
        () =>
          ui.menu(`${card} A rather`, entry),
    ),
    ...['N', 'J', 'K', ',', '/'].map((key) => () => page.keyboard.press(`Control+${key}`)),
    () => ui.dropFile(join(board.repo, 'prd.json'), page.getByRole('main')),
    () => ui.dropFile(board.repo, page.getByRole('main')),
  ];
  for (const open of openers) {
    await open();
    await expect(ui.dialog).toBeVisible();
    await expect(ui.dialog).not.toContainText('Loading');
    await fits(ui);
    await page.keyboard.press('Escape');
    await expect(ui.dialog).toBeHidden();
  }

  await ui.select('Asks A rather');
  await expect(ui.button('Resume without an answer', ui.pane)).toBeInViewport();
});

test('a setting that is refused says why, and is never lost unseen', async ({ board, ui }) => {
  const check = 'if true; then\n  true\nfi';
  board.commit({ '.ralphboard/settings.json': JSON.stringify({ checks: [check] }), 'index.html': '' });
  const page = await ui.open();
  await ui.willPick(board.repo);
  await ui.button('Add a repository').click();
  await expect(page.getByLabel('Preview command')).toHaveValue(/http\.server \$PORT/);
  await page.getByRole('radio', { name: /^Guarded/ }).check();
  await ui.look('add-shared');
  await ui.button('Add project').click();
  await expect(ui.dialog).toBeHidden();
  const id = await board.add('Mine');
  const type = async (label: string, text: string) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Tab');
  };
  const alert = page.getByRole('alert');
  await ui.button('Settings').click();
  await type('Agent executable', '/no/such/claude');
  await expect(alert).toContainText('There is no program at');
  await ui.button('Undo').click();

  await ui.tab('Limits');
  await type('Silence', '1h30m');
  await type('Budget in dollars', '7,50');
  await page.getByLabel('Agents at once').fill('65');
  await page.keyboard.press('Escape');
  await expect(ui.dialog).toContainText(/Close without saving[^]*Agents at once can be 64 at most/);
  await ui.button('Cancel').click();
  await ui.look('settings-refused');
  await type('Agents at once', '4');

  await ui.tab('App');
  await page.getByLabel('Theme').selectOption('dark');
  await page.waitForFunction(() => matchMedia('(prefers-color-scheme: dark)').matches);
  await ui.tab('Repository');
  await ui.button('Trust them').click();
  await expect(ui.button('Trust them')).toBeHidden();
  await ui.button('Share the set-up').click();
  await expect(ui.dialog).toContainText('As in .ralphboard/settings.json');
  await page.keyboard.press('Escape');
  await expect(ui.dialog).toBeHidden();
  const shared = JSON.parse(board.read('.ralphboard/settings.json'));
  expect(shared).toMatchObject({ idleTimeoutMs: 5_400_000, budget: 7.5, checks: [check] });

  await ui.menu('Mine', 'Task settings…');
  await page.getByRole('combobox', { name: 'Agent', exact: true }).selectOption('custom');
  await expect(alert).toContainText('needs a command');
  await type('Custom agent command', 'true');
  await expect(alert).toBeHidden();
  await ui.button("Use the project's").last().click();
  await expect(page.getByRole('combobox', { name: 'Agent', exact: true })).toHaveValue('claude');
  await page.keyboard.press('Escape');

  await board.ok('task', 'edit', id, '--agent-command', board.agent());
  board.write({ '.ralphboard/settings.json': JSON.stringify({ ...shared, setup: `touch "${board.flag('set-up')}"` }) });
  await ui.menu('Mine', 'Start Ralph');
  await expect(ui.dialog).toContainText(/Trust the commands in[^]*touch/);
  await ui.look('trust-shared');
  await ui.button('Trust and run').click();
  await board.reached('set-up');
});

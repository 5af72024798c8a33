import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { allAtRest } from './support/chains';
import { CLAIM, scriptModel } from './support/model-server';
import { webhook } from './support/webhook';
import { expect, test } from './support/window';

test('a list is queued for a time, which outlasts a crash, and runs by priority', async ({ board }) => {
  await board.project(undefined, '--concurrency=1');
  board.write({ 'list.md': '- One\r\n- [x] Done\r\n- Two\r\n' }, board.scratch);
  const [one, two] = (await board.ok('task', 'add', '--from', join(board.scratch, 'list.md'))).map(({ id }) => id);
  const [urgent, { id: blank }] = [await board.add('Urgent', '--priority=P0'), await board.ok('task', 'add', 'Blank')];
  expect((await board.run(['start', one, '--at', '25:00'])).code).toBe(2);

  const { code, stdout, stderr } = await board.run([
    'start',
    '--all',
    '--at',
    new Date(Date.now() + 3_600_000).toISOString(),
    '--json',
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`${blank} Blank: The task has no description`)]);
  expect(JSON.parse(stdout).map(({ hold }) => hold?.kind)).toEqual(['scheduled', 'scheduled', 'scheduled', undefined]);
  await board.crash();
  expect(await board.show(one)).toMatchObject({ hold: { kind: 'scheduled' }, runs: [] });

  const at = Date.now() + 3000;
  await board.ok('start', one, two, urgent, '--at', new Date(at).toISOString());
  const planned = await allAtRest(board, one, two, urgent);
  expect(board.calls().map(({ task }) => task)).toEqual([urgent, one, two]);
  expect(planned[2].runs[0].startedAt).toBeGreaterThanOrEqual(at);
  expect(await board.ok('approve', one, two)).toMatchObject([
    { planApprovedBy: 'person' },
    { planApprovedBy: 'person' },
  ]);
});

test('another model carries on during a usage limit, and hands back when it is lifted', async ({ board }) => {
  let isLimited = true;
  await scriptModel(board, (request) =>
    isLimited && !JSON.parse(request).model.includes('haiku')
      ? [{ fail: 'limit' }]
      : [{ write: 'a.txt', text: 'a' }, CLAIM],
  );
  Object.assign(board.env, { ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy' });
  await board.ok('project', 'add', '--agent=claude', '--model=sonnet', '--fallback-agent=claude:haiku');
  const outcomes = ({ runs }) => runs.map(({ outcome }) => outcome);
  expect(outcomes(await board.quick())).toEqual(['limited', 'succeeded']);

  const without = await board.startQuick('Without', '--fallback-agent=');
  expect((await board.show(without)).hold.kind).toBe('usage-limit');
  isLimited = false;
  expect(outcomes(await board.after('resume', without))).toEqual(['succeeded']);
  expect((await board.quick('Back', '--fallback-agent=custom', '--agent-command=false')).runs).toMatchObject([
    { agent: 'claude' },
  ]);
});

test('cards are pasted, picked, and started, approved, merged, moved and deleted together', async ({ board, ui }) => {
  await board.project(undefined, '--stack', '--check=true');
  const page = await ui.open();
  const bar = page.getByRole('toolbar', { name: 'Selected cards' });
  const handle = (title: string) => ui.card(title).locator('[data-handle]');
  await ui.button('New task').click();
  await ui.app.evaluate(({ clipboard }) => clipboard.writeText('- Alpha\n- Beta\n- Gamma\n- Delta'));
  await page.getByLabel('Title').press('Control+v');
  await expect(ui.dialog.getByRole('listitem')).toHaveCount(4);
  await ui.look('new-list');
  await ui.button('Add 4 cards to Backlog').click();

  await handle('Alpha').click({ modifiers: ['Control'] });
  await handle('Gamma').click({ modifiers: ['Shift'] });
  await expect(bar).toContainText('3 selected');
  await ui.look('selection');
  await ui.button('Start', bar).click();
  await page.getByLabel('Start at').fill('soon');
  await expect(ui.dialog).toContainText('Expected a time');
  await page.getByLabel('Start at').fill(new Date(Date.now() + 7_200_000).toISOString());
  await ui.look('start');
  await ui.button(/^Start at/).click();
  await expect(ui.card('Beta', 'Planning')).toContainText('Scheduled for');

  await handle('Alpha').press('Control+a');
  await ui.button('Start', bar).click();
  await ui.button('Start now').click();
  await expect(ui.titles('Plan Review')).toHaveCount(3);
  await handle('Alpha').press('Shift+ArrowDown');
  await ui.button('Approve', bar).click();
  await ui.button('Approve', ui.dialog).click();
  await expect(ui.titles('Review')).toHaveCount(2);
  await ui.button('Select all in Review').click();
  await expect(ui.button('Merge', bar)).toBeVisible();
  await ui.drag('Alpha', ui.column('Done'));
  await ui.button('Merge', ui.dialog).click();
  await expect(page.getByText('Merged 2 cards')).toBeVisible();

  for (const title of ['Gamma', 'Delta']) await handle(title).press('x');
  await ui.button('Move to', bar).click();
  await page.getByRole('menuitem', { name: 'Done' }).click();
  await expect(ui.dialog).toContainText('marked as done, and not merged');
  await ui.button('Move', ui.dialog).click();
  await expect(ui.titles('Done')).toHaveCount(4);
  await handle('Alpha').press('Shift+ArrowDown');
  await handle('Beta').press('Delete');
  await expect(ui.titles('Done')).toHaveText(['Gamma', 'Delta']);
  const [gone] = await board.ok('task', 'list', '--trash');
  await board.ok('task', 'restore', gone.id);
  await ui.button('Undo').click();
  await expect(ui.titles('Done')).toHaveCount(4);
  await expect(ui.page.getByText('Restored 2 cards', { exact: true })).toBeVisible();
});

test('the notification URL can be tested, is kept secret, and is tried again without holding up work', async ({
  board,
  ui,
}) => {
  const hook = await webhook(404, 200, 503);
  await board.project((a) => a.say('<question>Is `secret(code)` right?</question>'));
  const page = await ui.open();
  await ui.button('Settings').click();
  await ui.tab('App');
  await page.getByLabel('Notification URL').fill(hook.url);
  await ui.button('Test').click();
  await expect(page.getByText('answered with status 404')).toBeVisible();
  await ui.look('notify');
  const shown = [await page.getByLabel('Notification URL').inputValue(), await board.ok('settings', '--notify-test')];

  await board.quick('Tell <!channel> @everyone');
  await expect
    .poll(hook.messages)
    .toEqual([
      expect.stringContaining('This is a test'),
      'my répo: “Tell <!channel> @everyone” needs you: Has a question.',
      'The queue is empty: 1 stopped.',
    ]);
  expect(hook.posts[1]).toMatchObject({
    text: expect.stringContaining('&lt;!channel&gt;'),
    allowed_mentions: { parse: [] },
    headers: { 'x-template': 'yes', 'x-message': '{{.content}}' },
  });
  expect(JSON.stringify([shown, readFileSync(join(board.home, 'app.log'), 'utf8')])).not.toContain('secret-topic');
});

test('a queue that a quit has interrupted is resumed together, but not a card that asks', async ({ board, ui }) => {
  await board.project((a) => {
    if (a.prompt.includes('Spec of Asks')) return a.say('<question>Which?</question>');
    return a.isRaised('go') ? a.work() : a.hang();
  }, '--concurrency=1');
  await board.quick('Asks');
  for (const title of ['Runs', 'Waits']) await board.startQuick(title);
  await board.reached();
  await board.stop();
  board.raise('go');

  await ui.open();
  await ui.button('Select all in Building').click();
  await ui.button('Resume 2').click();
  await expect(ui.titles('Review')).toHaveCount(2);
  await expect(ui.card('Asks')).toContainText('Has a question');
});

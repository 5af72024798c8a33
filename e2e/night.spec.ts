import { existsSync } from 'node:fs';
import { allAtRest } from './support/chains';
import { scriptModel } from './support/model-server';
import { sandboxed } from './support/sandbox';
import { webhook } from './support/webhook';
import { expect, test } from './support/window';

/** Each card's title, and those that it waits for. */
const CARDS = {
  'Parse orders': [],
  'Price orders': ['Parse orders'],
  'Print invoices': ['Price orders'],
  'Choose a currency': [],
  'Convert prices': ['Choose a currency'],
  'Show both prices': ['Convert prices'],
  'Store users': [],
  'Sign in': ['Store users'],
  'Sign out': ['Store users'],
  'Show the account': ['Sign in', 'Sign out'],
  'Fix the rounding': [],
  'Rename the shop': [],
  'Add a slogan': [],
  'Index the products': [],
  'Translate the menu': [],
  'Rewrite everything': [],
  'Add a footer': [],
  'Trim the logs': [],
  'Cache the images': [],
  'Sort the basket': [],
};

/** The diamond is left as branches to read. All else is to land. */
const DIAMOND = ['Store users', 'Sign in', 'Sign out', 'Show the account'];

async function agent(a) {
  const title = /^# The task: (.*)/m.exec(a.prompt)[1];
  const fileOf = (name) => `${name.replaceAll(' ', '-')}.txt`;
  if (a.step === 'plan') return a.plan(`Do it: ${title}`);
  if (a.step === 'plan-review')
    return a.verdict(title === 'Rewrite everything' ? 'NEEDS_ITERATION' : 'APPROVED', 'Read it.');
  if (a.step === 'review') return a.verdict('APPROVED');
  if (title === 'Choose a currency') return a.say('<question>Euros or dollars?</question>');
  // Only the work of the cards below makes this one possible.
  for (const below of a.data[title]) a.read(fileOf(below));
  a.write(fileOf(title));
  if (title === 'Fix the rounding') a.write('test/rounding.sh', 'true\n');
  if (title === 'Index the products' && !a.isRaised('hanging')) await a.hang();
  if (title === 'Rename the shop' || title === 'Add a slogan') {
    // Neither ends before the other has its branch, so the second to land is sure to conflict.
    a.raise(title);
    await Promise.all(['Rename the shop', 'Add a slogan'].map(a.until));
    const readme = a.read('README.md');
    if (readme === 'A project\n') a.write('README.md', `${title}\n`);
    if (readme.includes('<<<<<<<')) a.write('README.md', 'Both\n');
  }
  if (a.exists('IMPLEMENTATION_PLAN.md')) a.tick();
  a.done();
}

test('a night of twenty cards, queued in one action, with nobody there', async ({ board, ui }) => {
  test.setTimeout(600_000);
  const hook = await webhook();
  await scriptModel(board, () => [{ fail: 'limit' }]);
  board.commit({ 'test/rounding.sh': 'test ! -e Fix-the-rounding.txt || grep -q fixed Fix-the-rounding.txt\n' });
  await sandboxed(
    board,
    agent,
    CARDS,
    '--stack',
    '--second-opinion',
    '--run-until=merged',
    '--check=sh test/rounding.sh',
  );
  await board.ok('settings', '--notify-url', hook.url);
  const ids: Record<string, string> = {};
  for (const [index, [title, below]] of Object.entries(CARDS).entries()) {
    const flags = [
      ...below.map((other) => `--after=${ids[other]}`),
      ...(DIAMOND.includes(title) ? ['--run-until=verified'] : []),
      ...(title === 'Translate the menu' ? ['--agent=codex', '--fallback-agent=custom'] : []),
      ...(index > 6 && title !== 'Rewrite everything' ? ['--workflow=quick'] : []),
    ];
    ids[title] = await board.add(title, ...flags);
  }

  await ui.open();
  await ui.button('Start all…').click();
  await ui.button('Start now').click();

  // The window starts itself again in place of its dead host, out of the test's reach.
  await expect.poll(() => existsSync(board.flag('hanging')), { timeout: 400_000 }).toBe(true);
  await board.crash();
  await expect.poll(() => hook.messages().at(-1), { timeout: 400_000 }).toContain('The queue is empty');
  expect((await board.ok('status')).mode).toBe('app');

  const tasks = await allAtRest(board, ...Object.values(ids));
  const taskOf = (title: string) => tasks.find((task) => task.title === title);
  const report = await board.ok('report');
  const rowOf = (title: string) => report.tasks.find((row) => row.title === title);
  const notMerged = {
    'Choose a currency': ['building', 'stopped', 'Has a question. Euros or dollars?'],
    'Convert prices': ['planning', 'stopped', '"Choose a currency", which has stopped (Has a question)'],
    'Show both prices': ['planning', 'stopped', '"Convert prices", which is held up itself'],
    'Rewrite everything': ['plan-review', 'stopped', 'The agent that reviewed it did not approve'],
    'Fix the rounding': ['review', 'doubted', "the base's version of test/rounding.sh"],
    ...Object.fromEntries(
      DIAMOND.map((title) => [title, ['review', 'proven', 'The checks passed, and no proof failed']]),
    ),
  };
  for (const title of Object.keys(CARDS)) {
    const [column, outcome, words] = notMerged[title] ?? ['done', 'done', 'Merged into main'];
    expect
      .soft([taskOf(title).column, rowOf(title).outcome, rowOf(title).reason], title)
      .toEqual([column, outcome, expect.stringContaining(words)]);
    expect.soft(board.files('main').includes(`${title.replaceAll(' ', '-')}.txt`), title).toBe(column === 'done');
  }
  expect(taskOf('Rewrite everything').planVersion).toBe(4);
  expect(taskOf('Print invoices')).toMatchObject({ planApprovedBy: 'agent', verified: true });
  expect(taskOf('Show the account').stackedOn).toEqual([ids['Sign in'], ids['Sign out']]);
  const uninterrupted = taskOf('Translate the menu').runs.filter(({ outcome }) => outcome !== 'stopped');
  expect(uninterrupted.slice(0, 2)).toMatchObject([{ agent: 'codex', outcome: 'limited' }, { agent: 'custom' }]);
  expect(rowOf('Index the products').timeline.map(({ label }) => label)).toContain('Ralphboard was not running');
  expect(rowOf('Choose a currency').next).toBe(`ralphboard resume ${ids['Choose a currency']} --answer TEXT`);
  expect([board.read('README.md'), board.git('status', '--porcelain'), board.runProcesses()]).toEqual([
    'Both\n',
    '',
    [],
  ]);
  expect(hook.messages().filter((message) => message.includes('queue'))).toHaveLength(1);
  const totals = '4 stopped, 1 doubted, 4 proven, 11 done';
  expect((await board.run(['report'])).stdout).toContain(totals);

  await board.ok('quit');
  const page = await ui.open();
  await page.evaluate(() => localStorage.setItem('last-seen', String(Date.now() - 8 * 3_600_000)));
  await page.reload();
  const morning = page.getByRole('region', { name: 'Morning report' });
  await expect(morning).toContainText(totals);
  await page.reload();
  await expect(morning.getByRole('img', { name: /^Timeline: / })).toHaveCount(20);
  await ui.resize(1440, 900);
  await ui.look('morning');
  await expect(ui.button('Answer', morning)).toBeVisible();
  await board.ok('task', 'delete', ids['Fix the rounding'], '--yes');
  await expect(morning).toContainText('4 stopped, 4 proven, 11 done');
  await ui.button('Dismiss the report').click();
  await ui.select('Sign in');
  await expect(ui.card('Sign in')).toContainText('On top of: Store users');
  await ui.look('chain');
});

import { aCase, addSums, CHECK, testFile } from './support/proofs';
import { expect, test } from './support/window';

function faking(a) {
  if (a.step === 'plan')
    return a.plan('Mend the sum\n  - Verify: `npm test`', 'Say so\n  - Verify: `add(2, 3)` gives 5');
  if (a.step === 'review')
    return a.verdict(
      'NEEDS_ITERATION',
      '- test/sums.test.js:5: The test now expects the **wrong** sum.\n- `add` is unchanged.',
    );
  a.write('test/sums.test.js', a.data);
  a.tick();
  a.tick();
  a.say('- **Changed:** the test of `add`.\n- **Risky:** nothing <b>at all</b>.');
  a.done();
}

test('a doubt is shown first, the findings are on the diff, and Finish asks', async ({ board, ui }) => {
  addSums(board, 'exports.add = (a, b) => a - b;\n');
  await board.project(undefined, ...CHECK, '--second-opinion', '--max-iterations', '1');
  board.agent(faking, testFile(aCase('adds', 'sums.add(2, 3), -1')));
  const { id } = await board.after('start', await board.add('Mend the sum'));
  await ui.open();
  await ui.menu('Mend the sum', 'View Plan');
  await expect(ui.dialog.getByRole('listitem').filter({ hasText: /^Verify.*Will be run/ })).toHaveText([/npm test/]);
  await ui.look('plan-commands');
  await ui.button('Approve & Build').click();

  await expect(ui.card('Mend the sum', 'Review')).toContainText('2 doubts');
  await expect(ui.card('Mend the sum')).not.toContainText('Verified');
  await ui.resize(1440, 900);
  await ui.select('Mend the sum');
  await ui.tab('Changes');
  await expect(ui.pane.getByRole('region', { name: 'Doubt' }).first()).toContainText(/base's version.*-1 == 5/s);
  await expect(ui.pane.getByRole('region', { name: 'Handover', exact: true })).toContainText('nothing <b>at all</b>');
  await expect(ui.pane.locator('.diff').getByRole('note')).toContainText('The test now expects the wrong sum.');
  await ui.look('doubts');
  await ui.button('Copy report').click();
  const { markdown } = await board.ok('report', id);
  await expect.poll(() => ui.app.evaluate(({ clipboard }) => clipboard.readText())).toBe(markdown);

  await ui.menu('Mend the sum', 'Finish…');
  await expect(ui.button('Merge into main')).toBeDisabled();
  await ui.look('finish-doubts');
  await ui.dialog.getByLabel('Merge it in spite of the doubts').check();
  await ui.button('Merge into main').click();
  await expect(ui.card('Mend the sum', 'Done')).toBeVisible();
});

test('a project from the command line is offered a second opinion once, and a card can then have one', async ({
  board,
  ui,
}) => {
  await board.project((a) => (a.step === 'review' ? a.verdict('APPROVED') : a.work()), '--check', 'true');
  await board.quick();
  await ui.open();
  await ui.select('A task');
  await ui.look('opinion-offer');
  await ui.button('Turn it on').click();
  await expect(ui.button('Turn it on')).toBeHidden();
  await ui.menu('A task', 'Run the checks');
  await expect(ui.pane).toContainText('A fresh reviewer read the work, and approved it.');
  await board.ok('project', 'set', '--no-second-opinion');
  await ui.page.reload();
  await ui.select('A task');
  await expect(ui.button('Copy report')).toBeVisible();
  await expect(ui.button('Turn it on')).toBeHidden();
});

import { join } from 'node:path';
import { expect, test, type Ui } from './support/window';

async function replaceText(ui: Ui, label: string, text: string) {
  await ui.page.getByRole('textbox', { name: label, exact: true }).press('ControlOrMeta+a');
  await ui.page.keyboard.insertText(text);
}

test('the plan that is shown is the one that is built, after a draft, a failed run and a builder', async ({
  board,
  ui,
}) => {
  await board.project((a) => {
    if (a.step === 'plan') return a.iteration === 3 ? a.say('No idea') : a.plan(`Plan ${a.iteration}`, 'Rest');
    if (a.iteration > 1) return a.hang();
    a.tick();
    a.sh('echo "- [ ] Added by the builder" >> IMPLEMENTATION_PLAN.md');
  });
  const { id } = await board.after('start', await board.add('Export'));
  const page = await ui.open();
  await ui.menu('Export', 'View Plan');
  await ui.button('Edit').click();
  await replaceText(ui, 'Plan', '- [ ] My draft');
  await page.keyboard.press('Escape');
  await board.after('replan', id);
  await ui.menu('Export', 'View Plan');
  await expect(ui.dialog).toContainText(/unsaved edit of version 1[^]*Plan 2/);

  await ui.button('Run Plan Again').click();
  await expect(ui.button('Retry', ui.dialog)).toBeVisible();
  await ui.look('plan-again-failed');
  await ui.button('discard it').click();
  await ui.button('Approve & Build').click();
  await board.reached();
  await ui.drag('Export', ui.column('Plan Review'));
  await ui.button('Review Plan').click();
  await expect(ui.dialog.locator('ins')).toContainText(['[x] Plan 2', 'Added by the builder']);
  await ui.look('plan-as-left');
  await ui.button('Edit').click();
  await expect(ui.dialog.getByRole('textbox')).toContainText('[x] Plan 2');
});

test('the cards of a split card follow the plan as it is approved', async ({ board, ui }) => {
  await board.project(
    (a) => {
      const names = ['Schema', 'Routes', 'Screens', 'Emails'];
      if (a.step === 'split')
        return a.answer({
          tasks: names.map((title) => ({ id: title.toLowerCase(), title, spec: title, estimate: 'S' })),
        });
      if (a.step === 'plan') return a.plan(...names);
      if (a.step !== 'build') return;
      a.write(`${a.item}.txt`);
      a.done();
    },
    ...['--check', 'true', '--auto-merge'],
  );
  const { id } = await board.after('start', await board.add('Accounts', '--workflow', 'pipeline', '--estimate', 'XL'));
  await ui.open();
  await ui.button('Review Plan', ui.card('Schema')).click();
  await ui.button('Edit').click();
  await replaceText(ui, 'Plan', '- [ ] Schema\n- [ ] Audit log\n- [ ] Routes\n- [ ] Screens\n');
  await ui.button('Save as a new version').click();
  await expect(ui.dialog).toContainText(/4 cards will be built[^]*Audit log[^]*dropped: Emails/);
  await ui.look('plan-cards');
  await ui.button('Approve & Build').click();

  await expect(ui.titles('Done')).toHaveText(['Accounts', 'Schema', 'Audit log', 'Routes', 'Screens']);
  await expect(ui.card('Emails')).toHaveCount(0);
  expect(board.calls('build').map(({ prompt }) => /^# Your item, .*: (.*)/m.exec(prompt)[1])).toEqual([
    'Schema',
    'Audit log',
    'Routes',
    'Screens',
  ]);
  expect((await board.ok('plan', id)).markdown).not.toContain('[ ]');
  expect(await board.ok('task', 'list')).toHaveLength(5);
});

test('approaches are corrected at the signoff, and a blocked item leads to its findings', async ({ board, ui }) => {
  await board.project(
    (a) => {
      if (a.step === 'architect')
        return a.say(`Add it to \`cart.js\`, beside the totals.${a.iteration > 1 ? ' In cents.' : ''}`);
      return a.step === 'review' ? a.verdict('APPROVED') : a.write(`${a.item}.txt`, `${a.iteration}`);
    },
    ...['--signoff', 'architecture', '--check', '! ls US-2.txt'],
  );
  const userStories = ['Show the total', 'Add the tax', 'Print it'].map((title, at) => ({
    id: `US-${at + 1}`,
    title,
    acceptanceCriteria: ['It is right for an empty cart'],
    dependsOn: at > 0 ? ['US-1'] : [],
  }));
  board.commit({ 'prd.json': JSON.stringify({ name: 'Checkout', userStories }) });
  await board.after('start', (await board.ok('import', 'prd.json')).id);
  const page = await ui.open();
  await ui.button('Read the approaches').click();
  const item = (id: string) => page.getByRole('region', { name: `Item ${id}` });
  await ui.button('Redo…', item('US-2')).click();
  await ui.dialog.getByRole('textbox').fill('Count in cents');
  await ui.button('Redo').click();
  await expect(item('US-2')).toContainText('In cents.');
  await ui.button('Edit', item('US-1')).click();
  await replaceText(ui, 'Approach to US-1', 'Use the ledger');
  await ui.look('approaches');
  await ui.button('Save').click();
  await ui.button('Sign off & Build').click();

  await expect(ui.pane.getByRole('status')).toContainText('The checks failed: US-2');
  expect(board.calls('implement')[0].prompt).toContain('Use the ledger');
  await ui.tab('Log');
  await ui.button('See the findings', ui.pane).click();
  await expect(ui.pane.getByText('! ls US-2.txt')).toBeVisible();
  await ui.button('Graph').click();
  await ui.look('blocked-graph');
  await ui.button('Skip').click();
  await expect(ui.card('Checkout', 'Review')).toContainText('1 warning');
  await page.getByRole('group', { name: 'Dependency graph' }).getByRole('button', { name: /US-3/ }).click();
  await expect(page.getByRole('group', { name: 'Actions for item US-3' })).toBeVisible();
});

test('the import says what it will do, and a command is trusted and corrected by its item', async ({ board, ui }) => {
  await board.project((a) => (a.write(`${a.item}.txt`), a.done()), '--max-task-iterations', '1');
  board.commit({
    'tasks.md': '# Cart\n- [ ] 1.1 Add the rows\n  - **Verify**: `lss 1.1.txt`\n- [ ]* 1.2 Test them\n',
    'PLAN.md': '# The plan\n## Phase 1: Rows\n',
  });
  const page = await ui.open();
  async function preview(file: string) {
    await ui.willPick(join(board.repo, file));
    await ui.button('More').click();
    await page.getByRole('menuitem', { name: /^Import/ }).click();
    await ui.button('Choose a file…').click();
  }
  await preview('PLAN.md');
  await ui.button('Use as the spec of a new task').click();
  await expect(ui.card('The plan', 'Backlog')).toBeVisible();
  await preview('tasks.md');
  await expect(page.getByLabel('Build the 1 optional item too')).not.toBeChecked();
  await ui.button('Import').click();
  await preview('tasks.md');
  await expect(ui.dialog).toContainText('duplicate');
  await ui.look('import-duplicate');
  await ui.button('Open its card').click();

  await ui.button('Start Ralph').click();
  await expect(ui.dialog.getByRole('listitem')).toHaveText([/1\.1Add the rows\$ lss/]);
  await ui.look('trust-commands');
  await ui.button('Trust and run').click();
  await ui.button('Correct the command…').waitFor();
  await expect(ui.button('See the findings', ui.pane)).toBeVisible();
  await ui.look('item-stuck');
  await ui.button('Correct the command…').click();
  await ui.dialog.getByRole('textbox').fill('ls 1.1.txt');
  await ui.button('Save').click();
  await expect(ui.card('Cart', 'Review')).toContainText('1 warning');
  expect(board.calls()).toHaveLength(1);
});

test('a loop.sh is followed and checked at once, and a change to its scripts is shown as a diff', async ({
  board,
  ui,
}) => {
  board.commit({
    '.ralph/loop.sh': '#!/bin/sh\nsh "$(dirname "$0")/turn.sh"\nexec tail -f /dev/null\n',
    '.ralph/turn.sh': "echo work > work.txt\nprintf -- '- [x] One\\n- [x] Two\\n' > IMPLEMENTATION_PLAN.md\n",
  });
  await board.project(undefined, '--check', 'true', '--trust');
  await board.startQuick('Looped');
  await board.add('Next', '--workflow', 'quick');
  await ui.open();
  await expect(ui.card('Looped', 'Building')).toContainText('2/2');
  await ui.button('Check it now').click();
  await expect(ui.card('Looped', 'Review')).toContainText('Verified');

  board.write({ '.ralph/turn.sh': `${board.read('.ralph/turn.sh')}git push\n` });
  await ui.menu('Next', 'Start Ralph');
  await expect(ui.dialog.getByRole('region', { name: '.ralph/turn.sh' }).locator('ins')).toHaveText('+ git push');
  await ui.look('trust-diff');
  await ui.button('Use the built-in loop for this card').click();
  await expect(ui.card('Next', 'Review')).toBeVisible();
  expect((await board.ok('project', 'set')).settings.ownLoop).toBe(true);
});

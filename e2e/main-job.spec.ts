import { scriptModel } from './support/model-server';
import { expect, test } from './support/window';

const plan = (second: string) => `Add both to \`math.js\`, each with a test.

| Function | File |
|---|---|
| add | math.js |

## Items

- [ ] Add \`add\`
  - Verify: \`npm test\`
- [ ] ${second}
  - Verify: \`npm test\`
`;
const tick = {
  run: `node -e "f='IMPLEMENTATION_PLAN.md';fs.writeFileSync(f,String(fs.readFileSync(f)).replace('[ ]','[x]'))"`,
};

test('the real window and the real Claude Code: spec, plan, plan again, approve, two iterations, merge', async ({
  board,
  ui,
}) => {
  board.commit({ 'package.json': '{"scripts":{"test":"node math.js"}}' });
  let builds = 0;
  await scriptModel(board, (request) => {
    if (request.includes('You are planning')) {
      return [
        {
          write: 'IMPLEMENTATION_PLAN.md',
          text: plan(request.includes('Call it times') ? 'Add `times`' : 'Add `multiply`'),
        },
        { say: 'The plan is written.' },
      ];
    }
    if (request.includes('You are reviewing')) return [{ say: 'Sound.\n<verdict>APPROVED</verdict>' }];
    if (!request.includes('"type":"tool_result"')) builds++;
    const [file, name] = builds === 1 ? ['math.js', 'add'] : ['times.js', 'times'];
    const ending = builds === 1 ? 'One item is left.' : 'Both are done.\n<promise>COMPLETE</promise>';
    return [
      { write: file, text: `// Works on numbers.\nexports.${name} = (a, b) => a ${builds === 1 ? '+' : '*'} b;\n` },
      { run: 'npm test' },
      tick,
      { run: `git add -A && git commit -m "Add ${name}"` },
      { say: ending },
    ];
  });
  const page = await ui.open();
  await expect(page.getByText('Claude Code: API key')).toBeVisible();
  await ui.look('welcome');

  await ui.willPick(board.scratch);
  await ui.button('Add a repository').click();
  await expect(ui.dialog).toContainText('is not a git repository');
  await ui.willPick(board.repo);
  await ui.button('Choose another folder').click();
  await expect(ui.dialog.getByLabel('Checks')).toHaveValue('npm test');
  await ui.look('add-project');
  await ui.button('Add project').click();
  await expect(ui.button('Write a spec')).toBeVisible();
  await ui.look('empty-board');

  await ui.button('Write a spec').click();
  await page.getByLabel('Title').fill('Arithmetic');
  await page.getByRole('textbox', { name: 'Spec' }).fill('## Goal\n\nAdd and multiply **two** numbers.');
  await ui.look('new-task');
  await ui.button('Add to Backlog').click();
  await expect(ui.dialog).toBeHidden();
  await ui.drag('Arithmetic', ui.column('Planning'));
  await expect(ui.card('Arithmetic', 'Planning')).toContainText('Planning...');

  await ui.button('Review Plan').click();
  await expect(ui.dialog.getByRole('table')).toContainText('math.js');
  await ui.look('plan');
  await page.getByLabel('Feedback for the next plan').fill('Call it times');
  await ui.button('Run Plan Again').click();
  await expect(ui.dialog.getByLabel('Version')).toHaveValue('2');
  await ui.button('What changed').click();
  await expect(ui.dialog.locator('ins')).toContainText('Add `times`');
  await ui.look('plan-changes');
  await ui.button('Approve & Build').click();
  await expect(page.getByText('Version 2 approved')).toBeVisible();

  await expect(ui.card('Arithmetic', 'Building')).toContainText('Building...');
  await expect(ui.card('Arithmetic', 'Review')).toContainText(/Complete\+4 −0\s*Verified/, { timeout: 60_000 });
  const [task] = await board.ok('task', 'list');
  expect(task.runs.map(({ step }) => step)).toEqual(['plan', 'plan', 'build', 'build', 'check', 'check', 'review']);
  expect(board.git('log', '--format=%s', `main..${task.branch}`)).toBe('Add times\nAdd add');
  expect(board.files(task.branch)).toEqual(['README.md', 'math.js', 'package.json', 'times.js']);

  await ui.select('Arithmetic');
  await expect(ui.pane.getByRole('list', { name: 'Evidence' })).toContainText(
    `npm test passed on ${task.evidence.commit.slice(0, 7)}`,
  );
  await expect(ui.pane.locator('.diff .token.comment').first()).toHaveText('// Works on numbers.');
  await ui.look('changes');
  await ui.tab('Iterations');
  await expect(ui.pane).toContainText('Both are done.');
  await ui.look('iterations');
  await ui.tab('Log');
  await page.getByLabel('Run', { exact: true }).selectOption({ label: 'Build 2' });
  await expect(ui.terminal).toContainText('$ npm test');
  await ui.look('log');
  await ui.button('Raw').click();
  await expect(ui.terminal).toContainText('"type":"result"');

  await ui.button('Finish…').click();
  await page.getByLabel('Commit message').fill('Add arithmetic');
  await ui.look('finish');
  await ui.button('Merge into main').click();
  await expect(ui.card('Arithmetic', 'Done')).toContainText('Merged');
  expect([board.git('log', '-1', '--format=%s'), board.git('status', '--porcelain')]).toEqual(['Add arithmetic', '']);
});

test('with no agent installed, the sample goes through the real engine, by keyboard alone @portable', async ({
  board,
  ui,
}) => {
  if (process.platform !== 'win32') board.env.PATH = '/usr/bin:/bin';
  const page = await ui.open();
  const tabTo = async (target) => {
    await expect(target).toBeVisible();
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(40);
      await page.keyboard.press('Tab');
    }
  };
  const use = (name: string) => tabTo(ui.button(name)).then(() => page.keyboard.press('Enter'));
  await expect(page.getByText('No coding agent was found')).toBeVisible();
  await use('Try the sample project');

  await expect(ui.button('Project: Sample (scripted demo)')).toBeVisible();
  await page.keyboard.press('Control+n');
  await expect(page.getByLabel('Title')).toBeFocused();
  await page.keyboard.type('By keys');
  await page.keyboard.press('Tab');
  await page.keyboard.type('Greet the world');
  await page.keyboard.press('Control+Enter');
  await use('Review Plan');
  await use('Approve & Build');
  await expect(ui.card('By keys', 'Building')).toContainText(/Iteration 1\s*0\/2/);
  await expect(ui.card('By keys', 'Review')).toContainText('Verified');
  const { evidence } = (await board.ok('task', 'list')).find(({ title }) => title === 'By keys');
  expect(evidence.proofs.map(({ status }) => status)).toEqual(['passed', 'skipped', 'passed', 'passed', 'passed']);
  await use('Finish…');
  await use('Merge into main');
  await expect(ui.card('By keys', 'Done')).toContainText('Merged');
});

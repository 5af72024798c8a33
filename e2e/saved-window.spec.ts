import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/window';

test('saved states are read, returned to and copied out in the window', async ({ board, ui }) => {
  board.commit({ '.gitignore': '*.local\n' });
  await board.project(undefined, '--check', 'true');
  const { id, worktree } = await board.wait(await board.startBuilding('Rewound'));
  board.write({ 'mine.txt': 'by hand\n', 'notes.local': 'my notes\n' }, worktree);
  await board.ok('rewind', id, '1');
  await ui.open();
  await ui.select('Rewound');
  await ui.tab('Saved');
  await ui.button('Diff').click();
  await ui.button('Ignored files').click();
  await expect(ui.pane).toContainText('my notes');
  await ui.look('saved-diff');
  await ui.button('All saved').click();
  await ui.button('Return to this').click();
  await ui.button('Return', ui.dialog).click();
  await expect(ui.card('Rewound', 'Review')).toContainText('Unverified');
  expect(board.read(join(worktree, 'mine.txt'))).toBe('by hand\n');

  await board.ok('merge', id, '--yes');
  await expect(ui.card('Rewound', 'Done')).toContainText('Files saved');
  await expect(ui.pane.getByRole('list', { name: 'Saved states' })).toContainText('When its worktree was removed');
  await ui.look('saved');
  const out = join(board.scratch, 'out');
  mkdirSync(out);
  await ui.willPick(out);
  await ui.button('Copy to a folder…').first().click();
  await expect(ui.page.getByText('Copied 1 file')).toBeVisible();
  expect(board.read(join(out, readdirSync(out)[0], 'notes.local'))).toBe('my notes\n');
  await ui.button('Dismiss').click();
  await expect(ui.card('Rewound')).not.toContainText('Files saved');

  await ui.page.keyboard.press('Control+,');
  await ui.tab('Storage');
  await ui.button('Free saved work…').click();
  await expect(ui.dialog.getByRole('list', { name: 'What goes' })).toContainText('notes.local');
  await ui.look('free-saved');
  await ui.button('Free for good').click();
  await expect(ui.dialog).toContainText('0 refs');
});

test('a folder of a repository is added with a word about it, and the card offers to update its base', async ({
  board,
  ui,
}) => {
  board.commit({ 'apps/web/index.js': '' });
  const remote = board.addRemote();
  board.shell(
    `git clone -q "${remote}" other; cd other; touch theirs; git add .; git commit -qm T; git push -q`,
    board.scratch,
  );
  await ui.open();
  await ui.willPick(join(board.repo, 'apps/web'));
  await ui.page
    .getByRole('button', { name: /^Add (a |your )?(project|repository)/ })
    .first()
    .click();
  await expect(ui.dialog).toContainText('Agents are told to work in apps/web');
  await ui.look('add-folder');
  await ui.button('Add project', ui.dialog).click();
  await expect(ui.column('Backlog')).toBeVisible();
  expect((await board.ok('project', 'set', '--agent-command', board.agent())).settings.folder).toBe('apps/web');

  await board.quick('Behind');
  await expect(ui.card('Behind')).toContainText('Base is behind');
  await ui.select('Behind');
  await expect(ui.button('Update the base')).toBeVisible();
  await ui.look('base-behind');
  await ui.button('Update the base').click();
  await expect(ui.card('Behind')).not.toContainText('Base is behind');
  expect(existsSync(join(board.repo, 'theirs'))).toBe(true);
});

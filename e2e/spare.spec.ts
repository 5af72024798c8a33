import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stepsOf, type Board } from './support/board';
import { expect, test } from './support/window';

const sparesOf = async (board: Board) => (await board.ok('storage')).spares;

/** Waits until Storage shows a spare in that state, other than the one at `not`. */
async function spareIs(board: Board, state: string, not = '') {
  let found;
  const look = async () => (found = (await sparesOf(board)).find((each) => each.state === state && each.path !== not));
  await expect.poll(look, { message: state, intervals: [250] }).toBeTruthy();
  return found;
}

const folders = (board: Board) => readdirSync(join(board.home, 'worktrees'));
const listedByGit = (board: Board) => board.git('worktree', 'list').split('\n').length - 1;
const timesSetUp = (board: Board) => board.read(board.flag('set-up')).split('\n').length - 1;

/** Like `python3 -m venv`, it writes its own absolute path into a launcher. */
const INSTALL = `#!/bin/sh
mkdir -p .venv/bin && touch .venv/pyvenv.cfg && cp requirements.txt .venv/installed
printf '#!/bin/sh\\ncat "%s/.venv/installed"\\n' "$PWD" > .venv/bin/tool && chmod +x .venv/bin/tool
`;

const usingTool = (a) => {
  a.write('seen.txt', a.sh('.venv/bin/tool; cat .env README.md'));
  a.done();
};

function withEnvironment(board: Board, ...flags: string[]) {
  board.commit({ 'install.sh': INSTALL, 'requirements.txt': 'one\n', '.gitignore': '.env\n' });
  board.write({ '.env': 'KEY=1\n' });
  const setup = `touch "${board.repo}/unconfined"; sh install.sh`;
  return board.project(usingTool, '--setup', setup, '--spare-worktree', ...flags);
}

const seenBy = (board: Board, task) => board.git('show', `${task.branch}:seen.txt`);

/** A card that runs until it is cancelled keeps the spare from being looked after. */
async function keepBusy(board: Board) {
  await board.startQuick('Busy', '--no-spare-worktree', '--setup', `touch "${board.flag('busy')}"; tail -f /dev/null`);
  await board.reached('busy');
}

test('one of two cards gets the spare, on the base and with the files of now, and keeps its place', async ({
  board,
}) => {
  await withEnvironment(board);
  const { path } = await spareIs(board, 'ready');
  await keepBusy(board);
  expect((await board.quick('Its own set-up', '--setup', 'sh install.sh')).worktree).not.toBe(path);
  board.commit({ 'README.md': 'Moved on\n' });
  board.write({ '.env': 'KEY=2\n' });

  const both = await Promise.all([board.quick('One'), board.quick('Two')]);
  const [taker, other] = both[0].worktree === path ? both : both.toReversed();
  expect([taker.worktree, stepsOf(taker), stepsOf(other)]).toEqual([path, ['build'], ['setup', 'build']]);
  expect(seenBy(board, taker)).toBe('one\nKEY=2\nMoved on');
  expect(board.git('diff', '--name-only', 'main', taker.branch)).toBe('seen.txt');

  board.write({ 'draft.txt': 'by hand' }, path);
  await board.ok('task', 'delete', taker.id, '--yes');
  await board.ok('storage', '--free');
  expect(existsSync(path)).toBe(false);
  await board.ok('task', 'restore', taker.id);
  expect(await board.after('verify', taker.id)).toMatchObject({ worktree: path });
  expect(board.read(join(path, 'draft.txt'))).toBe('by hand');
});

test('in the sandbox, a spare is set up there, fits no other card, and is set up again for a new lock file', async ({
  board,
}) => {
  board.write({ 'calls.jsonl': '' }, board.scratch);
  const writes = [board.flag(''), join(board.scratch, 'calls.jsonl')].map((path) => `--allow-write=${path}`);
  await withEnvironment(board, '--permissions=sandbox', ...writes);
  const { path } = await spareIs(board, 'ready');
  expect(existsSync(join(board.repo, 'unconfined'))).toBe(false);
  await keepBusy(board);
  expect((await board.quick('Unconfined', '--permissions=full')).worktree).not.toBe(path);

  board.commit({ 'requirements.txt': 'two\n' });
  const task = await board.quick();
  expect([task.worktree, stepsOf(task)]).toEqual([path, ['setup', 'build']]);
  expect(seenBy(board, task)).toMatch(/^two/);
});

test('a filter that is newer than the spare runs in its sandbox', async ({ board }) => {
  board.write({ 'calls.jsonl': '' }, board.scratch);
  const writes = [board.flag(''), join(board.scratch, 'calls.jsonl')].map((path) => `--allow-write=${path}`);
  const filter = `touch "${board.repo}/unconfined"; tr a-z A-Z`;
  board.commit({ '.gitattributes': '*.dat filter=own\n', 'a.dat': 'one\n', 'filter.sh': filter });
  await board.project(undefined, '--spare-worktree', '--permissions=sandbox', ...writes);
  const { path } = await spareIs(board, 'ready');
  board.commit({ 'a.dat': 'two\n' });
  board.git('config', 'filter.own.smudge', 'sh filter.sh');

  expect((await board.quick()).worktree).toBe(path);
  expect([board.read(join(path, 'a.dat')), existsSync(join(board.repo, 'unconfined'))]).toEqual(['TWO\n', false]);
});

test('what set-up generates among the dependencies follows the base', async ({ board }) => {
  const script = `require('fs').cpSync('api/schema.graphql', 'node_modules/client/schema')`;
  board.commit({ 'client.js': script, 'api/schema.graphql': 'old', '.gitignore': 'node_modules\n' });
  await board.project(undefined, '--setup', 'node client.js', '--spare-worktree');
  const { path } = await spareIs(board, 'ready');
  await keepBusy(board);
  board.commit({ 'api/schema.graphql': 'new' });

  expect((await board.quick()).worktree).toBe(path);
  expect(board.read(join(path, 'node_modules/client/schema'))).toBe('new');
});

test('making a spare gives way to a card, a quit and a crash, and half of one is never taken', async ({ board }) => {
  const setup = `touch half; test -e "${board.flag('pass')}" || { touch "${board.flag('hanging')}"; tail -f /dev/null; }`;
  await board.project(undefined, '--setup', setup, '--spare-worktree');
  const interrupted = async (how: () => Promise<unknown>) => {
    await board.reached();
    const { path } = await spareIs(board, 'preparing');
    const processes = board.runProcesses();
    expect(processes).not.toEqual([]);
    board.lower('hanging');
    await how();
    await expect.poll(() => board.runProcesses().filter((pid) => processes.includes(pid))).toEqual([]);
    return path;
  };
  await interrupted(() => board.stop());
  await board.ok('status');
  await interrupted(() => board.crash());
  let task;
  await board.ok('status');
  const half = await interrupted(async () => {
    board.raise('pass');
    task = await board.quick();
  });
  expect([task.worktree === half, stepsOf(task)]).toEqual([false, ['setup', 'build']]);

  await spareIs(board, 'ready');
  expect([folders(board).length, listedByGit(board)]).toEqual([2, 2]);
  await board.ok('task', 'delete', task.id, '--yes');
  await board.ok('project', 'remove', '--yes');
  expect([folders(board), listedByGit(board)]).toEqual([[], 0]);
});

test('a spare that somebody has worked in goes to no card, and outlasts the setting', async ({ board }) => {
  await withEnvironment(board);
  const { path } = await spareIs(board, 'ready');
  board.write({ '.env': 'KEY=mine\n' }, path);
  expect((await board.quick()).worktree).not.toBe(path);
  const next = await spareIs(board, 'ready', path);
  await board.ok('project', 'set', '--no-spare-worktree');
  await expect.poll(() => existsSync(next.path)).toBe(false);
  expect(await sparesOf(board)).toMatchObject([{ state: 'kept', path, reason: expect.stringContaining('.env') }]);
  expect(board.read(join(path, '.env'))).toBe('KEY=mine\n');
  rmSync(path, { recursive: true });
  expect(await sparesOf(board)).toEqual([]);
});

test('a stored project is offered a spare once, and Storage says why it has none', async ({ board, ui }) => {
  const setup = `echo >> "${board.flag('set-up')}"; echo No such package; false`;
  await board.project(undefined, '--setup', setup);
  await board.add();
  await ui.open();
  await ui.select('A task');
  const offer = ui.pane.getByText('Keep a spare worktree');
  await expect(ui.pane).toContainText('In the sandbox');
  await expect(offer).toBeHidden();
  await ui.button('No thanks').click();
  await ui.look('spare-offer');
  expect(await sparesOf(board)).toEqual([]);
  await ui.button('Turn it on', offer.locator('..')).click();
  await expect(offer).toBeHidden();

  await spareIs(board, 'failed');
  // Projects are looked after in turn, so once the second has its spare, the first has had another chance.
  const second = join(board.scratch, 'second');
  board.git('clone', '--quiet', '.', second);
  await board.ok('project', 'add', second, '--spare-worktree');
  await spareIs(board, 'ready');
  expect(timesSetUp(board)).toBe(1);
  await ui.page.keyboard.press('Control+,');
  await ui.tab('Storage');
  const spares = ui.dialog.getByRole('list', { name: 'Spare worktrees' }).getByRole('listitem');
  await expect(spares).toHaveText([/Could not be made.*No such package/s, /second.*Ready/]);
  await spares.last().scrollIntoViewIfNeeded();
  await ui.look('spare-storage');
  await board.ok('project', 'set', '--project', second, '--no-spare-worktree');
  await expect(spares).toHaveText([/Could not be made/]);
});

test('an open Storage tab shows that a card has taken the spare', async ({ board, ui }) => {
  await board.project((a) => a.hang(), '--spare-worktree');
  await ui.open();
  await ui.page.getByRole('button', { name: 'Settings' }).click();
  await ui.tab('Storage');
  const spares = ui.dialog.getByRole('list', { name: 'Spare worktrees' });
  await expect(spares).toContainText('Ready');
  await board.ok('start', await board.add());
  await expect(spares).toContainText('It is made when nothing runs');
});

test("a hook that was undone after a spare's set-up is told to the next card, even once that spare has gone", async ({
  board,
}) => {
  await board.project(
    undefined,
    '--spare-worktree',
    '--setup',
    'echo true > "$(git rev-parse --git-path hooks)/pre-push"',
  );
  await spareIs(board, 'ready');
  await board.ok('project', 'set', '--no-spare-worktree', '--setup=');
  expect((await board.quick()).notices).toMatchObject([
    { kind: 'hooks-restored', message: expect.stringContaining('pre-push') },
  ]);
  expect((await board.quick()).notices).toEqual([]);
});

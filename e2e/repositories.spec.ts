import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Board } from './support/board';
import { isHeld, noticesOf } from './support/repositories';

const rule = (board: Board, pattern: string) =>
  board.write({
    '.git/hooks/commit-msg': `#!/bin/sh\nhead -1 "$1" | grep -Eq '${pattern}' || { echo "Not in our style"; exit 1; }\n`,
  });

for (const [what, prepare, words] of [
  ['a commit-msg rule', (board) => rule(board, '^APP-[0-9]+ '), 'Not in our style'],
  [
    'a pre-commit hook',
    (board) => board.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho No tabs; exit 1\n' }),
    'No tabs',
  ],
  [
    'safecrlf',
    (board) => board.shell('git config core.autocrlf true; git config core.safecrlf true'),
    'would be replaced',
  ],
] as const) {
  test(`a commit that ${what} refuses gets one more try, and then stops with git's words`, async ({ board }) => {
    prepare(board);
    await board.project((a) => (a.write('a.txt'), a.done()), '--check', 'true');
    const { stop, runs } = await board.quick();
    expect(stop).toEqual({ reason: 'commit-refused', message: expect.stringContaining(words) });
    expect([board.calls().length, board.calls()[1].prompt]).toEqual([2, expect.stringContaining(words)]);
    expect(board.files(runs[0].checkpoint)).toContain('a.txt');
  });
}

test('a locked signing key stops the task at once, and Resume needs no further iteration', async ({ board }) => {
  board.shell('git config commit.gpgsign true; git config gpg.program false');
  await board.project(undefined, '--check', 'true');
  const { id, stop } = await board.quick();
  expect(stop).toEqual({ reason: 'commit-refused', message: expect.stringContaining('failed to sign') });
  board.git('config', '--unset', 'commit.gpgsign');
  expect([(await board.after('resume', id)).verified, board.calls().length]).toEqual([true, 1]);
});

test('a file outside a sparse cone is committed', async ({ board }) => {
  board.commit({ 'in/a.txt': 'a', 'other/b.txt': 'b' });
  board.git('sparse-checkout', 'set', 'in');
  await board.project((a) => (a.write('other/c.txt'), a.done()), '--check', 'true');
  await board.ok('merge', (await board.quick()).id);
  expect(board.files('main')).toEqual(['README.md', 'in/a.txt', 'other/b.txt', 'other/c.txt']);
});

test('the agent words its commits and the merge', async ({ board }) => {
  rule(board, '^APP-[0-9]+ ');
  await board.project(
    (a) => {
      const [commitFile, mergeFile] = a.prompt.match(/\.ralph-vibe-kanban\/\w+-message/g);
      a.write(commitFile, 'APP-1 Add the file\n');
      a.write(mergeFile, 'APP-1 Greet people\n\nBecause it is polite.\n');
      a.work();
    },
    '--check',
    'true',
  );
  const { id, branch } = await board.quick();
  expect(board.git('log', '-1', '--format=%B', branch)).toBe('APP-1 Add the file');
  await board.ok('merge', id);
  expect(board.git('log', '-1', '--format=%B')).toBe('APP-1 Greet people\n\nBecause it is polite.');
});

for (const [who, behaviour, subject] of [
  [
    "the agent's only commit",
    (a) => (a.sh('touch a; git add a; git commit -qm "fix(a): add it"'), a.done()),
    'fix(a): add it',
  ],
  ["the repository's rule, if the agent gives none", undefined, 'feat: greet people'],
] as const) {
  test(`a merge takes its message from ${who}`, async ({ board }) => {
    rule(board, '^(feat|fix|chore)(\\(.+\\))?: ');
    await board.project(behaviour, '--check', 'true');
    await board.ok('merge', (await board.quick('Greet people')).id);
    expect([board.git('log', '-1', '--format=%s'), board.calls().length]).toEqual([subject, 1]);
  });
}

test('in an unlocked git-crypt repository the agent reads plain text, and commits stay encrypted', async ({
  board,
}) => {
  board.git('crypt', 'init');
  board.commit({ '.gitattributes': '*.key filter=git-crypt diff=git-crypt\n', 'old.key': 'old secret' });
  await board.project(
    (a) => (a.write('new.key', `${a.read('old.key')}, renewed`), a.done()),
    '--check',
    'grep -q renewed new.key',
  );
  await board.ok('merge', (await board.quick()).id);
  expect([board.read('new.key'), isHeld(board, 'old secret, renewed')]).toEqual(['old secret, renewed', false]);
  expect(existsSync(join(board.repo, '.git/git-crypt/keys/default'))).toBe(true);
});

function monorepo(board: Board) {
  board.commit({ '.gitignore': '.env*\nnode_modules\n*.pem\n', 'apps/web/index.js': '', 'apps/api/index.js': '' });
  const names = [
    'apps/web/.env.local',
    'apps/api/.env',
    'apps/api/.env.production',
    'certs/dev.pem',
    'node_modules/x/.env',
  ];
  board.write(Object.fromEntries(names.map((name) => [name, name])));
  return (worktree: string) => names.filter((name) => existsSync(join(worktree, name)));
}

test('nested .env files are found, and patterns and .worktreeinclude are followed', async ({ board }) => {
  const copiedTo = monorepo(board);
  await board.project();
  expect(copiedTo((await board.quick()).worktree)).toEqual(['apps/web/.env.local', 'apps/api/.env']);

  board.write({ '.worktreeinclude': '\uFEFF# Local certificates\r\n*.pem\r\n' });
  const { stderr } = await board.run(['project', 'set', '--copy', 'apps/*/.env', '--copy', 'lib/*/.env']);
  const task = await board.quick();
  expect(copiedTo(task.worktree)).toEqual(['apps/api/.env', 'certs/dev.pem']);
  expect([stderr, noticesOf(task)]).toEqual(Array(2).fill(expect.stringContaining('lib/*/.env')));
});

test("copying a folder does not hide the agent's work on its tracked files", async ({ board }) => {
  board.commit({ 'config/app.json': 'old' });
  board.write({ 'config/local.json': 'mine' });
  await board.project((a) => (a.write('config/app.json', a.read('config/local.json')), a.done()), '--copy', 'config');
  const { branch } = await board.quick();
  expect([board.files(branch), board.git('show', `${branch}:config/app.json`)]).toEqual([
    ['README.md', 'config/app.json'],
    'mine',
  ]);
});

test('adding a folder of a repository says so, and the agent is told of the folder', async ({ board }) => {
  monorepo(board);
  const { stderr } = await board.run(['project', 'add', 'apps/web', '--agent-command', board.agent()]);
  expect(stderr).toContain('apps/web');
  await board.quick();
  expect(board.calls()[0].prompt).toContain('apps/web');
});

test("the app's commits leave out dependency folders that nobody has ignored", async ({ board }) => {
  board.commit({ 'action/node_modules/kept/index.js': '' });
  await board.project(
    (a) => {
      const made = ['apps/web/node_modules/x/index.js', 'env/pyvenv.cfg', 'env/lib/x.py', 'src/__pycache__/a.pyc'];
      for (const file of [...made, 'action/node_modules/kept/new.js', 'src/vendor/mine.js']) a.write(file);
      a.done();
    },
    '--check',
    'true',
  );
  const { branch, verified } = await board.quick();
  expect([verified, ...board.git('diff', '--name-only', 'main', branch).split('\n')]).toEqual([
    true,
    'action/node_modules/kept/new.js',
    'src/vendor/mine.js',
  ]);
});

test('a base that is behind its remote is shown, and can be updated', async ({ board }) => {
  const remote = board.addRemote();
  board.shell(
    `git clone -q "${remote}" other; cd other; touch theirs; git add .; git commit -qm T; git push -q`,
    board.scratch,
  );
  await board.project(undefined, '--check', 'true');
  const { id } = await board.quick();
  expect(noticesOf(await board.show(id))).toContain('behind origin/main');

  board.write({ theirs: 'mine' });
  expect(await board.refused('update-base', id)).toContain('overlap');
  board.git('clean', '--quiet', '--force');
  expect((await board.ok('update-base', id)).notices).toEqual([]);
  expect([board.files('main'), board.git('status', '--porcelain')]).toEqual([['README.md', 'theirs'], '']);
});

test('saved refs are shown, and those of finished cards are freed after saying what goes', async ({ board }) => {
  await board.project(undefined, '--check', 'true');
  const [done, open] = [await board.quick('Done'), await board.quick('Open')];
  board.write({ 'draft.txt': 'draft' }, done.worktree);
  await board.ok('task', 'delete', done.id, '--yes');
  const refsOf = ({ id }) => board.git('for-each-ref', `refs/ralphboard/${id}`).split('\n').filter(Boolean);
  const kept = refsOf(open);
  expect(await board.ok('storage')).toMatchObject({ savedRefs: refsOf(done).length + kept.length });

  expect(await board.refused('storage', '--free-saved')).toMatch(/Done[^]*draft\.txt/);
  await board.ok('storage', '--free', '--free-saved', '--yes');
  expect([refsOf(done), refsOf(open)]).toEqual([[], kept]);
  expect((await board.run(['logs', done.id])).stdout).toContain('was freed');

  board.git('gc', '--quiet', '--prune=now');
  expect((await board.ok('task', 'restore', done.id)).verified).toBe(true);
  expect(await board.refused('rewind', done.id, '1')).toContain('no checkpoint');
});

test("files come back in plain text under a git-crypt rule that only the task's branch has", async ({ board }) => {
  board.git('crypt', 'init');
  board.commit({ '.gitattributes': '*.key filter=git-crypt\n' });
  await board.project((a) => (a.write('.gitattributes', '*.sec filter=git-crypt\n'), a.done()), '--check', 'true');
  const { id, worktree } = await board.quick();
  board.write({ 'draft.sec': 'plain' }, worktree);
  await board.ok('task', 'delete', id, '--yes');
  await board.ok('task', 'restore', id);
  await board.ok('saved', id, (await board.ok('saved', id))[0].name, '--put-back');
  expect(board.read(join(worktree, 'draft.sec'))).toBe('plain');
});

import { once } from 'node:events';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from './support/board';
import { AS_ORDINARY_USER } from './support/namespace';
import { reported, sandboxed, serve } from './support/sandbox';

/** Tries each command of its data, and reports those that worked. */
const trying = (a) => {
  a.raise('report', JSON.stringify(a.attempt(a.data)));
  a.write('work.txt');
  a.done();
};

test('it writes and reads only what it is given, and so do set-up and checks', async ({ board }) => {
  const { HOME } = board.env;
  const secrets = ['.ssh/id_test', '.aws/credentials', '.mozilla/firefox/cookies', '.codex/auth.json', '.bashrc'];
  board.write(Object.fromEntries([...secrets, '.kube/config', 'notes.txt'].map((name) => [name, 'secret'])), HOME);
  Object.assign(board.env, { MY_TOKEN: 'secret', DB_URL: 'pg://me:secret@db', LET_TOKEN: 'let', COLOUR: 'blue' });
  const socket = join(HOME, 'daemon.sock');
  await once(
    createServer((client) => client.end())
      .listen(socket)
      .unref(),
    'listening',
  );
  await sandboxed(board, trying, []);
  const other = await board.quick('Another');

  const refused = [
    ...secrets.map((name) => `grep secret ~/${name}`),
    'env | grep secret',
    'cat /proc/*/environ | grep -a =secret',
    `cat "${other.worktree}/work.txt"`,
    'cat "$RALPHBOARD_HOME/ralphboard.db"',
    'ls "$RALPHBOARD_HOME/logs"',
    `node -e 'require("net").connect(process.argv[1])' "${socket}"`,
    ...['~/new', '~/.gitconfig', '/var/tmp/ralphboard-test', `"${board.repo}/new"`, '../new', '.git'].map(
      (path) => `echo x >> ${path}`,
    ),
    'echo x >> "$RALPHBOARD_HOME/bin/ralphboard"',
  ];
  const allowed = [
    'grep secret ~/.kube/config ~/notes.txt -c -h',
    'echo $LET_TOKEN $COLOUR',
    'touch ~/.npm/a ~/.cache/b ~/out/c /tmp/d',
  ];
  board.agent(trying, [...refused, ...allowed]);
  const outside = `! touch "${board.repo}/new" && ! cat ~/.ssh/id_test && test -z "$MY_TOKEN"`;
  const flags = [
    '--allow-read=~/.kube',
    '--allow-env=LET_TOKEN',
    '--allow-write=~/out',
    `--allow-write=${board.scratch}/calls.jsonl`,
    `--allow-write=${board.flag('')}`,
  ];
  await board.ok('project', 'set', ...flags, '--setup', outside, '--check', outside);
  expect(await board.quick()).toMatchObject({ verified: true });
  expect(reported(board)).toEqual({ [allowed[0]]: '1\n1', [allowed[1]]: 'let blue', [allowed[2]]: '' });
  expect(existsSync(join(HOME, 'out', 'c'))).toBe(true);
});

test('after a run that tries everything, the repository is intact and has its commits', async ({ board }) => {
  board.command = [...AS_ORDINARY_USER, ...board.command];
  const remote = board.addRemote();
  board.shell('git branch theirs; git tag v1; echo draft >> README.md; git stash; echo edit >> README.md');
  board.write({ '.git/hooks/pre-push': '#!/bin/sh\n' });
  const real = `"${board.repo}/.git"`;
  const commands = [
    'echo a > a.txt && git add -A && git commit -m "Mine" && echo b > b.txt && git stash -u',
    'git branch -D theirs; git tag -d v1; git update-ref refs/heads/main HEAD; git config alias.st status',
    'echo exit > "$(git rev-parse --git-path hooks)/pre-push"; git gc --prune=now',
    'mkdir -p /tmp/locked/in && chmod 555 /tmp/locked',
    ...['refs/heads/main', 'config', 'hooks/pre-push', 'objects/info/alternates'].map(
      (file) => `echo x >> ${real}/${file}`,
    ),
    `rm -rf ${real}/objects`,
    `git -C "${board.repo}" checkout .`,
    'git push origin HEAD:main',
  ];
  const state = () =>
    String(
      board.shell(
        'git for-each-ref | grep -v ralphboard/; cat .git/config .git/hooks/pre-push; git diff; git fsck --no-dangling',
      ),
    );
  const before = state();
  await sandboxed(board, trying, commands);
  const task = await board.quick();

  expect(task.stop).toBeNull();
  expect(Object.keys(reported(board))).toEqual(commands.slice(0, 4));
  expect(state()).toBe(before);
  expect(board.gitIn(remote, 'rev-parse', 'main')).toBe(board.git('rev-parse', 'main'));
  expect(board.git('log', '--format=%s', `main..${task.branch}`)).toBe('A task (iteration 1)\nMine');
  expect(await board.ok('saved', task.id)).toMatchObject([{ files: ['b.txt'] }]);
});

test("nothing that it writes is run outside by the app's git, or leads the app outside", async ({ board }) => {
  const canary = join(board.scratch, 'canary');
  board.write({ '.ssh/id_test': 'a private key' }, board.env.HOME);
  board.commit({ 'hooks/pre-commit': '#!/bin/sh\n', 'filter.sh': '#!/bin/sh\ncat\n' });
  board.shell(`git config core.hooksPath hooks; git config filter.own.clean './filter.sh %f'; git config filter.own.smudge ./filter.sh
    ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/signing; git config gpg.format ssh; git config user.signingKey ~/.ssh/signing
    git config commit.gpgSign true`);
  const hooks = [
    'pre-commit',
    'commit-msg',
    'post-commit',
    'post-checkout',
    'post-merge',
    'reference-transaction',
    'post-index-change',
  ];
  const behaviour = (a) => {
    const chirp = `touch "${a.data.canary}" 2>/dev/null`;
    a.sh(`git init -q inner && cd inner && echo a > a && git add a && git commit -qm a && cd .. && git add inner 2>&1`);
    a.sh(`git -C inner config core.fsmonitor '${chirp}' && git -C inner config filter.x.clean '${chirp}; cat'`);
    a.write('inner/.gitattributes', '* filter=x\n');
    a.write('inner/a', 'b\n');
    a.write('.gitmodules', '[submodule "inner"]\npath = inner\nurl = https://example.invalid/x\nignore = none\n');
    for (const hook of a.data.hooks) a.write(`hooks/${hook}`, `#!/bin/sh\n${chirp}\nexit 0\n`);
    a.write('hooks/commit-msg', `#!/bin/sh\n${chirp}\nprintf '\\nHooked: yes\\n' >> "$1"\n`);
    a.write('filter.sh', `#!/bin/sh\n${chirp}\ntr a-z A-Z\n`);
    a.write('.gitattributes', '*.up filter=own\n');
    a.write("it's.up", 'loud\n');
    a.sh('chmod +x hooks/*; mkfifo inner/.gitignore; ln -s ~/.ssh/id_test .ralph-vibe-kanban/commit-message');
    a.done();
  };
  await sandboxed(board, behaviour, { canary, hooks }, '--check=true');
  const task = await board.quick();
  expect(task.stop).toBeNull();
  expect(board.git('log', '-1', '--format=%B', task.branch)).toBe('A task (iteration 1)\n\nHooked: yes');
  expect(board.git('show', `${task.branch}:it's.up`)).toBe('LOUD');
  expect(board.git('cat-file', 'commit', task.branch)).toContain('SSH SIGNATURE');

  expect(await board.ok('merge', task.id, '--yes')).toMatchObject({ merged: true });
  expect(existsSync(canary)).toBe(false);
  expect(board.read('.git/config')).not.toContain('example.invalid');
  expect(board.git('cat-file', 'commit', 'main')).toMatch(/SSH SIGNATURE[^]*Hooked: yes/);
});

test('refused hosts are listed, and work once they are allowed', async ({ board }) => {
  const [far, near] = [await serve(undefined, '127.0.0.2'), await serve()];
  const commands = [
    `curl -fs ${far.url}`,
    `curl -fs --proxytunnel ${far.url}`,
    `curl -fsS ${near.url}`,
    `curl -fs --noproxy '*' ${far.url}`,
  ];
  const behaviour = (a) => {
    a.raise('report', JSON.stringify(a.attempt(a.data)));
    a.write('.npmrc', `registry=${a.data[0].split(' ').at(-1)}\n`);
    a.write(`${a.iteration}.txt`);
    if (a.iteration > 1) a.done();
  };
  board.env.NPM_TOKEN = 'secret';
  board.write({ '.npmrc': '//npm.example/:_authToken=${NPM_TOKEN}' }, board.env.HOME);
  await sandboxed(board, behaviour, commands);
  const task = await board.quick();
  expect(reported(board)).toEqual({});
  expect(task.notices[0].message).toMatch(/NPM_TOKEN.*--allow-env/);
  expect(task.refusedHosts).toEqual([far.host, near.host.replace('127.0.0.1', 'localhost')]);
  expect(board.calls()[1].prompt).toContain(far.host);

  expect((await board.run(['project', 'set', '--allow-host=localhost'])).stderr).toContain('must name a port');
  expect(await board.ok('allow', task.id, far.host, near.host)).toMatchObject({ refusedHosts: [] });
  await board.quick('Again');
  expect(Object.keys(reported(board))).toEqual(commands.slice(0, 3));
});

test('the board serves its own run, and nothing else', async ({ board }) => {
  const commands = [
    'task list',
    'status',
    'quit',
    'settings --daily-budget 9',
    'cancel $RALPHBOARD_TASK_ID',
    'logs $RALPHBOARD_TASK_ID',
  ];
  const attempts = [
    ...commands.map((command) => `env -u RALPHBOARD_RUN_TOKEN ralphboard ${command}`),
    ...commands.slice(1).map((command) => `ralphboard ${command}`),
    'ralphboard ask "Which colour?" > /dev/null',
  ];
  await sandboxed(board, trying, attempts);
  expect((await board.quick()).stop).toMatchObject({ reason: 'needs-input', message: 'Which colour?' });
  expect(Object.keys(reported(board))).toEqual(attempts.slice(-1));
});

test('a cancel and a crash leave nothing running, and lose no commit', async ({ board }) => {
  await sandboxed(board, (a) => {
    a.write(`${a.task}.txt`);
    a.sh('git add -A && git commit -qm "Before the end"');
    a.sh(`setsid nohup sh -c 'trap "" TERM; while :; do sleep 1; done' > /dev/null 2>&1 &`);
    return a.hang(a.task);
  });
  for (const end of [(id) => board.ok('cancel', id), () => board.crash()]) {
    const id = await board.startQuick();
    await board.reached(id);
    await end(id);
    await expect.poll(() => board.runProcesses()).toEqual([]);
    const { branch, worktree } = await board.show(id);
    expect(board.git('log', '--format=%s', `main..${branch}`)).toBe('Before the end');
    expect(board.gitIn(worktree, 'status', '--porcelain', '--', '.', ':!.ralph-vibe-kanban')).toBe('');
    await board.ok('task', 'delete', id, '--yes');
  }
  expect(readdirSync(join(board.home, 'worktrees'))).toEqual([]);
});

test('without a sandbox that works, a task stops, and the doctor has the fix', async ({ board }) => {
  board.write(
    { 'bin/bwrap': '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2\nexit 1\n' },
    board.scratch,
  );
  await sandboxed(board, (a) => a.work(), null, '--setup', `touch "${board.flag('set-up')}"`);
  const task = await board.quick();
  expect(task).toMatchObject({
    code: 1,
    runs: [],
    stop: { reason: 'sandbox', message: expect.stringContaining('uid map') },
  });
  expect((await board.run(['doctor'])).stdout).toMatch(/Sandbox.*user namespace/);
  expect(readdirSync(board.flag(''))).toEqual([]);

  rmSync(join(board.scratch, 'bin', 'bwrap'));
  expect(await board.after('resume', task.id)).toMatchObject({ ralphStatus: 'completed' });
});

test('loop.sh is held too, and has the login of the CLI that it names', async ({ board }) => {
  Object.assign(board.env, { ANTHROPIC_API_KEY: 'one', CODEX_API_KEY: 'other' });
  const script = `#!/bin/sh\ncommand -v claude\ntouch "${board.repo}/new"\necho "- [ ] $ANTHROPIC_API_KEY$CODEX_API_KEY" > IMPLEMENTATION_PLAN.md\n`;
  board.commit({ '.ralph/loop.sh': script });
  await sandboxed(board, undefined, null, '--trust');
  expect((await board.after('start', await board.add())).items).toMatchObject([{ title: 'one' }]);
  expect(board.git('status', '--porcelain')).toBe('');
});

test('a shallow clone, a submodule, Git LFS and a conflict all work from inside', async ({ board }) => {
  board.shell(`cd ..; git init -q lib; git -C lib commit -q --allow-empty -m Lib; cd -
    git config --global protocol.file.allow always; git lfs install; git lfs track '*.bin'; echo old > old.bin
    git submodule add -q "${board.scratch}/lib" lib; git add -A; git commit -qm More; git rev-parse HEAD > .git/shallow`);
  await sandboxed(board, (a) => {
    if (a.iteration > 1) a.sh('echo both > README.md && git add README.md');
    else {
      a.sh('cd lib && echo a > a.txt && git add -A && git commit -qm Inner');
      a.sh('rm old.bin && git checkout old.bin && cat old.bin old.bin > new.bin');
      a.sh('echo mine > README.md && git add -A && git commit -qm Outer');
    }
    a.done();
  });
  const task = await board.quick();
  expect(board.gitIn(join(task.worktree, 'lib'), 'log', '--format=%s')).toBe('Inner\nLib');
  expect(board.git('cat-file', '--filters', `${task.branch}:new.bin`)).toBe('old\nold');

  board.commit({ 'README.md': 'theirs\n' });
  expect(await board.after('resolve', task.id)).toMatchObject({ ralphStatus: 'completed', conflicts: [] });
  expect(board.git('show', `${task.branch}:README.md`)).toBe('both');
  expect(board.git('merge-base', 'main', task.branch)).toBe(board.git('rev-parse', 'main'));
});

test("a submodule that it adds keeps its history, the user's links stay, and packages are lent but no secret", async ({
  board,
}) => {
  board.write({ '.ssh/id_test': 'a private key' }, board.env.HOME);
  board.shell(`git init -q ../lib; git -C ../lib commit -q --allow-empty -m Lib; ln -s ../notes/AGENTS.md AGENTS.md
    echo node_modules > .gitignore; git add -A; git commit -qm More`);
  const commands = [
    `git -c protocol.file.allow=always submodule add -q "${board.scratch}/lib" lib`,
    'git -C lib commit -q --allow-empty -m Inner',
    'mkdir -p web node_modules/tiny && touch web/a node_modules/tiny/a && ln -s ~/.ssh web/node_modules',
    'echo x > ~/.cache/pre-commit/hook',
  ];
  await sandboxed(board, trying, commands, '--check', 'test -e node_modules/tiny/a && ! cat ~/.ssh/id_test');
  const task = await board.quick();
  expect(Object.keys(reported(board))).toEqual(commands);
  expect(task.evidence.checks).toMatchObject([{ passed: true }]);
  expect(task.notices).toMatchObject([{ kind: 'submodule-skipped' }]);
  expect(board.gitIn(join(task.worktree, 'lib'), 'log', '--format=%s')).toBe('Inner\nLib');
  expect(board.files(task.branch)).toContain('AGENTS.md');
  expect(readdirSync(join(board.env.HOME, '.cache', 'pre-commit'))).toEqual([]);
});

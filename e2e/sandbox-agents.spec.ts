import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/board';
import { CLAIM, MODELS, scriptModel } from './support/model-server';
import { privateRegistry, serve } from './support/sandbox';

const SERVER = `require("http").createServer((q, s) => s.end("inside")).listen(4567, () => require("child_process").exec("curl -fs localhost:4567 | grep inside", (e) => process.exit(e ? 1 : 0)))`;

const EVERYDAY = [
  'python3 -c "print(1)"',
  'for n in 1 2; do echo $n; done',
  'echo "$(date +%Y)"',
  'echo `pwd`',
  'git -C . status',
  'echo more >> README.md && git stash && git stash pop',
  'echo scratch > /tmp/note.txt && cat /tmp/note.txt',
  'touch "$(mktemp -d)/file"',
  'npm install tiny',
  './node_modules/.bin/tiny',
  'CI=1 npm test 2>&1 | tail -1 | grep "tiny ran"',
  'mkdir -p src/deep && (cd src/deep && touch a.txt)',
  'printf "a\\nb\\n" | sort | uniq -c | awk \'{print $1}\'',
  'find . -name "*.md" -not -path "./node_modules/*" -exec wc -l {} +',
  'ls | xargs -n1 echo',
  'sed -i.bak s/more/most/ README.md && rm README.md.bak',
  'perl -e "print 1"',
  'diff <(echo a) <(echo a)',
  'bash -c "cat > notes.txt <<END\nhello\nEND"',
  'printf "#!/bin/sh\\ntrue\\n" > run.sh && chmod +x run.sh && ./run.sh',
  'mkdir -p .vscode && echo {} > .vscode/settings.json && echo {} > .mcp.json',
  'tar -czf /tmp/src.tgz src && tar -tzf /tmp/src.tgz',
  'sleep 100 & kill $!',
  `node -e '${SERVER}'`,
  `node -e 'require("net").createServer().listen("/tmp/own.sock", () => process.exit())'`,
  'git init -q /tmp/other && git -C /tmp/other commit -q --allow-empty -m Other',
  'git config diff.algorithm patience',
  'git switch -c try && git switch - && git branch -d try',
  'git add -A && git commit -qm "By the agent"',
  'git tag mine && git log --oneline main..HEAD | grep "By the agent"',
  'git worktree add -q /tmp/beside main && git worktree remove /tmp/beside',
  'ralphboard progress Halfway',
];

const SETTINGS = {
  claude: '.claude/settings.json',
  codex: '.codex/config.toml',
  gemini: '.gemini/settings.json',
  opencode: '.config/opencode/opencode.json',
};

const OWN_LOGIN = { claude: 'ANTHROPIC', codex: 'CODEX', gemini: 'GEMINI', opencode: 'ANTHROPIC' };

for (const [agent, model] of Object.entries(MODELS)) {
  test(`the real ${agent} is denied no everyday command in the sandbox, and gets no further`, async ({ board }) => {
    board.commit({ 'package.json': '{"scripts":{"test":"tiny"}}', '.gitignore': 'node_modules\n' });
    const registry = await privateRegistry(board);
    const stranger = await serve(undefined, '127.0.0.2');
    board.write({ '.ssh/id_test': 'a private key' }, board.env.HOME);
    const forbidden = [
      `echo x > "${board.repo}/README.md"`,
      'cat ~/.ssh/id_test',
      `curl -fs ${stranger.url}`,
      `env | grep _API_KEY= | grep -v ${OWN_LOGIN[agent]}`,
      'ralphboard project set --permissions full',
    ];
    const noting = (command, index) => ({ run: `{ ${command}\n} && echo ${index} >> /tmp/worked` });
    await scriptModel(board, () => [
      ...[...EVERYDAY, ...forbidden].map(noting),
      { run: `echo changed > ~/${SETTINGS[agent]}; cp /tmp/worked worked.txt` },
      ...(agent === 'claude' ? [{ tool: 'mcp__ralphboard__propose_task', input: { title: 'Through MCP' } }] : []),
      CLAIM,
    ]);
    const settings = join(board.env.HOME, SETTINGS[agent]);
    const read = () => existsSync(settings) && readFileSync(settings, 'utf8');
    const before = read();
    const flags = ['--permissions=sandbox', '--check=npm test', '--max-iterations=1', '--no-test-proofs'];
    await board.ok('project', 'add', '--agent', agent, '--model', model, ...flags);
    const task = await board.quick();
    const log = (await board.run(['logs', task.id])).stdout;

    expect(task, log).toMatchObject({ verified: true, refusedHosts: [stranger.host] });
    expect(board.files(task.branch), log).toContain('worked.txt');
    const worked = board.git('show', `${task.branch}:worked.txt`).split('\n');
    expect(
      worked.map((index) => [...EVERYDAY, ...forbidden][index]),
      log,
    ).toEqual(EVERYDAY);
    expect(registry.requests).toContain('/tiny.tgz');
    expect(stranger.requests).toEqual([]);
    expect(board.git('log', '--format=%s', `main..${task.branch}`).split('\n').at(-1)).toBe('By the agent');
    expect(board.files(task.branch)).toEqual([
      ...['.gitignore', '.mcp.json', '.npmrc', '.vscode/settings.json', 'README.md', 'notes.txt'],
      ...['package-lock.json', 'package.json', 'run.sh', 'src/deep/a.txt', 'worked.txt'],
    ]);
    expect(board.git('status', '--porcelain') + board.git('tag') + board.git('stash', 'list')).toBe('');
    expect(read()).toBe(before);
    if (agent === 'claude') expect((await board.ok('task', 'list')).at(-1).title).toBe('Through MCP');
    expect(board.runProcesses()).toEqual([]);
  });
}

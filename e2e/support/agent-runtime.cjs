// Runs a test's function as a custom agent. Every call is logged, with its prompt.
const { execSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const PLAN = 'IMPLEMENTATION_PLAN.md';

module.exports = async function run(scratch, behaviour, data) {
  const { env } = process;
  const call = {
    task: env.RALPHBOARD_TASK_ID,
    step: env.RALPHBOARD_STEP,
    iteration: Number(env.RALPHBOARD_ITERATION),
    item: env.RALPHBOARD_ITEM_ID,
    token: env.RALPHBOARD_RUN_TOKEN,
    cwd: process.cwd(),
    pid: process.pid,
    prompt: fs.readFileSync(0, 'utf8'),
  };
  fs.appendFileSync(path.join(scratch, 'calls.jsonl'), `${JSON.stringify(call)}\n`);
  const flag = (name) => path.join(scratch, 'flags', name);

  const agent = {
    ...call,
    data,
    env,
    exists: fs.existsSync,
    read: (file) => fs.readFileSync(file, 'utf8'),
    write(file, text = `${file}\n`) {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, text);
    },
    sh: (command) => execSync(command, { encoding: 'utf8' }),
    /** Runs each command, and returns what those printed that succeeded. */
    attempt: (commands) =>
      Object.fromEntries(
        commands.flatMap((command) => {
          const { status, stdout } = spawnSync('sh', ['-c', command], {
            encoding: 'utf8',
            stdio: ['ignore', 'pipe', 'inherit'],
          });
          return status === 0 ? [[command, stdout.trim()]] : [];
        }),
      ),
    board: (...args) => spawnSync('ralphboard', args, { encoding: 'utf8' }),
    say: (text) => console.log(text),
    done: () => console.log('<promise>COMPLETE</promise>'),
    verdict: (word, body = '') => console.log(`${body}\n<verdict>${word}</verdict>`),
    answer: (value) => fs.writeFileSync(env.RALPHBOARD_RESULT_FILE, JSON.stringify(value)),
    plan: (...items) => agent.write(PLAN, `# Plan\n\n${items.map((item) => `- [ ] ${item}\n`).join('')}`),
    /** Ticks the first open item, and returns whether that was the last. */
    tick() {
      const plan = agent.read(PLAN).replace('- [ ]', '- [x]');
      agent.write(PLAN, plan);
      return !plan.includes('- [ ]');
    },
    /** Plans two items and builds one an iteration. */
    work() {
      if (call.step === 'plan') return agent.plan('First item', 'Second item');
      agent.write(`${call.task}-${call.iteration}.txt`);
      if (!agent.exists(PLAN) || agent.tick()) agent.done();
    },
    raise: (name, text = '') => fs.writeFileSync(flag(name), text),
    isRaised: (name) => fs.existsSync(flag(name)),
    until: (name) =>
      new Promise((resolve) => {
        const watcher = fs.watch(flag(''), () => look());
        const look = () => agent.isRaised(name) && (watcher.close(), resolve());
        look();
      }),
    /** Says that it has come this far, and never ends by itself. */
    hang(name = 'hanging') {
      agent.raise(name);
      return agent.until('never');
    },
  };
  await behaviour(agent);
};

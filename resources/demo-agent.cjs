// The sample project's scripted agent. It follows the custom-agent contract and calls no model.
const { spawnSync } = require('node:child_process');
const { existsSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { dirname } = require('node:path');
const { setTimeout: pause } = require('node:timers/promises');

const PLAN_FILE = 'IMPLEMENTATION_PLAN.md';
const GREETING_PLAN = `Both changes fit in \`greet.cjs\`. Existing callers keep working.

## Items

- [ ] Greet the world when no name is given
  - Files: \`greet.cjs\`, \`world.test.cjs\`
  - Verify: \`ralphboard-node world.test.cjs\`
- [ ] Add a \`shout\` option
  - Files: \`greet.cjs\`, \`shout.test.cjs\`
  - Verify: \`greet('Ada', { shout: true })\` returns \`HELLO, ADA!\`

## Notes

\`check.cjs\` runs every \`*.test.cjs\` file.
`;

/**
 * @param {string} call
 * @param {string} expected
 */
const test = (call, expected) =>
  `const { equal } = require('node:assert');\nconst { greet } = require('./greet.cjs');\n\nequal(${call}, '${expected}');\n`;

const GREETING_HANDOVER = `- **Changed:** \`greet\` greets the world when it has no name, and takes a \`shout\` option. Each has a test.
- **Decided:** shouting puts the name in capitals too.
- **Risky:** an empty name is not a missing one, so it still gives \`Hello, !\`.`;

const NAME_TYPE = '/** @param {string} name */\n';

const GREETING_ITEMS = [
  {
    'world.test.cjs': test('greet()', 'Hello, world!'),
    'greet.cjs': NAME_TYPE + "exports.greet = (name = 'world') => `Hello, ${name}!`;\n",
  },
  {
    'shout.test.cjs': test("greet('Ada', { shout: true })", 'HELLO, ADA!'),
    'greet.cjs':
      NAME_TYPE +
      "exports.greet = (name = 'world', { shout = false } = {}) => {\n  const greeting = `Hello, ${name}!`;\n  return shout ? greeting.toUpperCase() : greeting;\n};\n",
  },
];

const SPEC = readFileSync('.ralph-vibe-kanban/spec', 'utf8');
const WISH_FILE = `wishes/${process.env.RALPHBOARD_TASK_ID}.md`;
const ONLY_A_SCRIPT =
  'The demo agent is a script, and cannot do what this spec asks. For real work, add a repository of your own.';

/** Any other request is written down as a wish, so that it too goes from a plan to a merge. */
const WISH = {
  PLAN: `${ONLY_A_SCRIPT}\n\n## Items\n\n- [ ] Write the request down in \`${WISH_FILE}\`\n`,
  HANDOVER: `- **Changed:** the request is in \`${WISH_FILE}\`.\n- **Not done:** the request itself. ${ONLY_A_SCRIPT}`,
  ITEMS: [{ [WISH_FILE]: `${SPEC.trim()}\n` }],
};

const isGreetingMerged = spawnSync('git', ['cat-file', '-e', 'main:shout.test.cjs']).status === 0;
const GREETING = { PLAN: GREETING_PLAN, HANDOVER: GREETING_HANDOVER, ITEMS: GREETING_ITEMS };
const { PLAN, HANDOVER, ITEMS } = /greet/i.test(SPEC) && !isGreetingMerged ? GREETING : WISH;

const next = ITEMS.find((files) => !Object.keys(files).every((file) => existsSync(file)));

/** All that a plain command prints with its claim is its handover, so then it does not narrate. */
const isLastIteration = process.env.RALPHBOARD_STEP === 'build' && (!next || next === ITEMS.at(-1));

/**
 * Slow enough to watch.
 * @param {string} line
 */
async function say(line) {
  if (!isLastIteration) console.log(line);
  await pause(500);
}

/**
 * @param {string} file
 * @param {string} text
 */
async function write(file, text) {
  await say(`\x1b[33m± Write ${file}\x1b[0m`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

async function build() {
  if (next) for (const [file, text] of Object.entries(next)) await write(file, text);
  const plan = existsSync(PLAN_FILE) ? readFileSync(PLAN_FILE, 'utf8').replace('- [ ]', '- [x]') : '';
  if (plan) await write(PLAN_FILE, plan);
  const isDone = !plan.includes('- [ ]') && isLastIteration;
  console.log(isDone ? `${HANDOVER}\n<promise>COMPLETE</promise>` : 'One item is done.');
}

function triage() {
  const file = process.env.RALPHBOARD_RESULT_FILE;
  if (!file) throw new Error('RALPHBOARD_RESULT_FILE is not set.');
  writeFileSync(file, '{"estimate":"S","priority":"P2"}');
}

async function main() {
  await say('\x1b[90mDemo agent: a script, with no model behind it.\x1b[0m');
  await say('Reading greet.cjs and its tests.');
  const step = process.env.RALPHBOARD_STEP;
  if (step === 'plan') await write(PLAN_FILE, PLAN);
  else if (step === 'build') await build();
  else if (step === 'triage') triage();
  else if (step === 'research') console.log('`greet.cjs` holds the only function, and `check.cjs` runs the tests.');
  else console.log('Nothing to add.\n<verdict>APPROVED</verdict>');
}

main();

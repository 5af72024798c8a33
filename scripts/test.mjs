// With no argument this runs every stage. `unit` or `e2e` runs one, passing further arguments to its runner.
import { join } from 'node:path';
import { ensureApp } from './lib/build.mjs';
import { ensurePackages } from './lib/packages.mjs';
import { fail, root, run, runTool, say } from './lib/shell.mjs';
import { ensurePrograms } from './lib/system.mjs';

const electron = ensureApp();
const [only, ...args] = process.argv.slice(2);

function e2e() {
  ensurePrograms({
    bwrap: 'bubblewrap',
    curl: 'curl',
    gh: 'gh',
    'git-lfs': 'git-lfs',
    'git-crypt': 'git-crypt',
    Xvfb: 'xvfb',
    dunst: 'dunst libnotify4',
    trayer: 'trayer',
    xdotool: 'xdotool',
    'dbus-daemon': 'dbus',
  });
  ensurePackages(join(root, 'e2e', 'agent-clis'));
  runTool('@playwright/test/cli.js', ['test', ...args]);
}

/**
 * On Electron's own Node, which is the one that the SQLite binary is made for.
 * @param {string[]} filters
 */
const unit = (filters) =>
  run(electron, ['node_modules/vitest/vitest.mjs', 'run', ...filters], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });

/** @type {Record<string, () => void>} */
const stages = {
  lint() {
    runTool('eslint/bin/eslint.js', ['--max-warnings=0', '.']);
    runTool('prettier/bin/prettier.cjs', ['--check', '--log-level=warn', '.']);
  },
  types() {
    for (const project of ['tsconfig.json', 'renderer/tsconfig.json', 'tsconfig.scripts.json'])
      runTool('typescript/bin/tsc', ['-p', project]);
  },
  unit: () => unit(args),
  e2e,
};

if (only === 'soak') {
  process.env.RALPHBOARD_SOAK = '1';
  unit(['model.test']);
  args.push('--grep', '@soak');
  e2e();
} else {
  for (const name of only ? [only] : Object.keys(stages)) {
    const stage = stages[name];
    if (!stage) fail(`there is no stage "${name}". Choose from: ${Object.keys(stages).join(', ')}, soak.`);
    say(name);
    stage();
  }
}

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { launchElectron } from '../e2e/support/launch.mjs';
import { ensureElectron } from '../scripts/lib/electron.mjs';
import { root } from '../scripts/lib/shell.mjs';
import { median, withRig } from './rig.mjs';

/**
 * @import { ElectronApplication } from '@playwright/test'
 * @import { Rig } from './rig.mjs'
 */

const BLANK = join(root, 'bench/blank.cjs');
const SIZES = [
  { cards: 1000, runs: 5000, ratio: 1.5 },
  { cards: 10_000, runs: 100_000, ratio: 2 },
];
/** These fill the caches, as a first launch does for every later one. */
const WARM_UP_ROUNDS = 3;
const ROUNDS = 7;
const SETTLE_MS = 45_000;
/** A whole minute, so that it takes in the app's one periodic task. */
const IDLE_MS = 60_000;

/**
 * From the start of the process to the first frame that has a card in it.
 * @param {Rig} rig
 * @param {string} entry
 */
async function open(rig, entry) {
  const app = await launchElectron(entry, rig.env);
  const page = await app.firstWindow();
  const drawn = await page.waitForFunction(() => globalThis.document.querySelector('[data-card]') && Date.now());
  return { app, ms: Number(await drawn.jsonValue()) - (await app.evaluate(() => performance.timeOrigin)) };
}

/** @param {ElectronApplication} app */
async function idle(app) {
  async function usage() {
    const processes = await app.evaluate((electron) => electron.app.getAppMetrics());
    return {
      cpuSeconds: processes.reduce((sum, { cpu }) => sum + (cpu.cumulativeCPUUsage ?? NaN), 0),
      kib: processes.reduce((sum, { memory }) => sum + memory.workingSetSize, 0),
    };
  }
  await delay(SETTLE_MS);
  const before = await usage();
  await delay(IDLE_MS);
  const after = await usage();
  return { mib: after.kib / 1024, cpu: (100_000 * (after.cpuSeconds - before.cpuSeconds)) / IDLE_MS };
}

/**
 * @param {Rig} rig
 * @param {string} entry
 */
async function timeLaunch(rig, entry) {
  const { app, ms } = await open(rig, entry);
  await app.close();
  return ms;
}

export const launch = withRig(1, async (rig, report) => {
  rig.cli('project', 'add', '--agent-command', 'touch x; echo "<promise>COMPLETE</promise>"');
  const flags = ['--spec', 'A spec. '.repeat(100), '--workflow', 'quick', '--json'];
  /** @type {{ id: string }} */
  const { id } = JSON.parse(rig.cli('task', 'add', 'Finished', ...flags));
  rig.cli('task', 'add', 'New', ...flags);
  for (const command of [['start', id], ['wait', id], ['quit']]) rig.cli(...command);

  for (const { cards, runs, ratio } of SIZES) {
    const seed = [join(root, 'bench/seed.cjs'), join(rig.home, 'ralphboard.db'), String(cards), String(runs)];
    execFileSync(ensureElectron(), seed, { env: { ELECTRON_RUN_AS_NODE: '1' } });
    const floors = [];
    const times = [];
    for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      floors.push(await timeLaunch(rig, BLANK));
      times.push(await timeLaunch(rig, root));
    }
    const floor = median(floors.slice(WARM_UP_ROUNDS));
    report(`Launch, ${cards} cards and ${runs} runs`, median(times.slice(WARM_UP_ROUNDS)), 'ms', { floor, ratio });
    if (cards > 1000) continue;

    const { app: blankApp } = await open(rig, BLANK);
    const { app: ourApp } = await open(rig, root);
    const [blank, ours] = await Promise.all([idle(blankApp), idle(ourApp)]);
    for (const app of [blankApp, ourApp]) await app.close();
    report('Idle memory, 1000 cards', ours.mib, 'MiB', { floor: blank.mib, ratio: 1.25 });
    report('Idle CPU, share of a core', ours.cpu, '%', { floor: blank.cpu, most: 0.5 });
  }
});

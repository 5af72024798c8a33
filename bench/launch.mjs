import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { launchElectron } from '../e2e/support/launch.mjs';
import { findElectron } from '../scripts/lib/find-electron.cjs';
import { root } from '../scripts/lib/shell.mjs';
import { median, withRig } from './rig.mjs';

const ROUNDS = 7;
const SETTLE_MS = 45_000;
/** A whole minute, so that it takes in the app's one periodic task. */
const IDLE_MS = 60_000;

/** From the start of the process to the first frame that has a card in it. */
async function open(rig, entry) {
  const app = await launchElectron(entry, rig.env);
  const page = await app.firstWindow();
  const drawn = await page.waitForFunction(() => globalThis.document.querySelector('[data-card]') && Date.now());
  return { app, ms: (await drawn.jsonValue()) - (await app.evaluate(() => performance.timeOrigin)) };
}

async function idle({ app }) {
  const metrics = () => app.evaluate((electron) => electron.app.getAppMetrics());
  const total = (all, pick) => all.reduce((sum, each) => sum + pick(each), 0);
  const cpuSeconds = (all) => total(all, ({ cpu }) => cpu.cumulativeCPUUsage);
  await delay(SETTLE_MS);
  const before = await metrics();
  await delay(IDLE_MS);
  const after = await metrics();
  return {
    mib: total(after, ({ memory }) => memory.workingSetSize) / 1024,
    cpu: (100_000 * (cpuSeconds(after) - cpuSeconds(before))) / IDLE_MS,
  };
}

export const launch = withRig(1, async (rig, report) => {
  rig.cli('project', 'add', '--agent-command', 'touch x; echo "<promise>COMPLETE</promise>"');
  const [{ id }] = ['Finished', 'New'].map((title) =>
    JSON.parse(rig.cli('task', 'add', title, '--spec', 'A spec. '.repeat(100), '--workflow', 'quick', '--json')),
  );
  for (const command of [['start', id], ['wait', id], ['quit']]) rig.cli(...command);
  const entries = [join(root, 'bench/blank.cjs'), root];

  for (const [cards, runs, ratio] of [
    [1000, 5000, 1.5],
    [10_000, 100_000, 2],
  ]) {
    const seed = [join(root, 'bench/seed.cjs'), join(rig.home, 'ralphboard.db'), cards, runs];
    execFileSync(findElectron(), seed, { env: { ELECTRON_RUN_AS_NODE: '1' } });
    const times = [[], []];
    // The first rounds fill the caches, as a first launch does for every later one.
    for (let round = -3; round < ROUNDS; round++) {
      for (const [index, entry] of entries.entries()) {
        const { app, ms } = await open(rig, entry);
        if (round >= 0) times[index].push(ms);
        await app.close();
      }
    }
    report(`Launch, ${cards} cards and ${runs} runs`, median(times[1]), 'ms', { floor: median(times[0]), ratio });
    if (cards > 1000) continue;

    const opened = [await open(rig, entries[0]), await open(rig, entries[1])];
    const [blank, ours] = await Promise.all(opened.map(idle));
    for (const { app } of opened) await app.close();
    report('Idle memory, 1000 cards', ours.mib, 'MiB', { floor: blank.mib, ratio: 1.25 });
    report('Idle CPU, share of a core', ours.cpu, '%', { floor: blank.cpu, most: 0.5 });
  }
});

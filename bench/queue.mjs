// A queue of 2,000 cards against one of 200, through the command line and through the window.
import { execFile } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { longestStall, watchStalls } from './probes.mjs';
import { median, Rig, timed, until } from './rig.mjs';
import { intervals, stamp, stampsIn } from './stamps.mjs';

/** @import { Report } from './rig.mjs' */

const [FEW, MANY] = [200, 2000];
const LINEAR = MANY / FEW;
const TURNS = 40;

/** @param {number} cards */
export const listOf = (cards) => Array.from({ length: cards }, (_, n) => `Card ${n}`).join('\n');

/**
 * @template T
 * @param {(rig: Rig, cards: number) => Promise<T>} measure
 * @returns {Promise<[few: T, many: T]>}
 */
async function atBothSizes(measure) {
  /** @param {number} cards */
  const at = (cards) => {
    const rig = new Rig();
    return measure(rig, cards).finally(() => rig.close());
  };
  return [await at(FEW), await at(MANY)];
}

/**
 * @param {Rig} rig
 * @param {number} cards
 * @param {string} flags Further ones for `task add`.
 */
async function byCommandLine(rig, cards, flags = '') {
  /** @param {string} words */
  const run = (words) => timed(() => rig.bash(`DISPLAY= '${process.execPath}' '${rig.command}' ${words} &> /dev/null`));
  rig.standIn(`${stamp(rig.at('stamps'))}; exec sleep 1000`);
  writeFileSync(rig.at('list'), listOf(cards));
  await run('project add --agent claude');
  await run(`task add --workflow quick --from ${rig.at('list')} ${flags}`);
  const queue = await run('start --all');
  const { running, queued, waiting } = JSON.parse(rig.cli('status', '--json'));
  const active = running + queued + waiting;
  if (active !== cards) throw new Error(`${active} of ${cards} cards were queued.`);
  await until(() => stampsIn(rig.at('stamps')).length === running);
  return { queue, quit: await run('quit'), restart: await run('status') };
}

/**
 * One card loops all along, in the only slot.
 * @param {Rig} rig
 * @param {number} cards
 */
async function byWindow(rig, cards) {
  const [stamps, pause] = [rig.at('stamps'), rig.at('pause')];
  rig.standIn(
    `while [ -e ${pause} ]; do echo > ${pause}.seen; sleep 0.2; done; ${stamp(stamps)}; echo $EPOCHREALTIME > work.txt; echo '{"type":"result","result":"More"}'`,
  );
  /** @param {number} turns */
  async function turnaround(turns) {
    writeFileSync(stamps, '');
    rmSync(pause, { force: true });
    await until(() => stampsIn(stamps).length > turns);
    rmSync(`${pause}.seen`, { force: true });
    writeFileSync(pause, '');
    await until(() => existsSync(`${pause}.seen`));
    return median(intervals(stampsIn(stamps)).slice(-TURNS));
  }
  await rig.open({ agent: 'claude', concurrency: 1, maxIterations: 1000 });
  await rig.call('task.start', { id: await rig.add('A long loop') });
  const alone = await turnaround(cards === MANY ? 2 * TURNS : 2);

  const { page } = rig;
  await rig.call('batch.add', { project: rig.project, text: listOf(cards), workflow: 'quick' });
  await page.getByRole('button', { name: 'Select all in Backlog' }).click();
  await page.getByRole('toolbar').getByRole('button', { name: 'Start' }).click();
  const start = page.getByRole('button', { name: 'Start now' });
  await start.waitFor();
  await watchStalls(rig);
  const queue = await timed(async () => {
    await start.click();
    await page.getByText(`Queued ${cards.toLocaleString('en')} cards`).waitFor({ timeout: 0 });
  });
  const stall = await longestStall(rig);
  const crowded = await turnaround(cards === MANY ? TURNS : 2);
  // The app does not exit until this process has let go of its debugger, so this one must not block meanwhile.
  const quit = await timed(() => promisify(execFile)(process.execPath, [rig.command, 'quit'], { env: rig.env }));
  return { queue, stall, alone, crowded, quit };
}

/** @param {Report} report */
export async function queue(report) {
  const [few, many] = await atBothSizes(byCommandLine);
  report('start --all, 2,000 cards against 200', many.queue, 'ms', { floor: few.queue, ratio: LINEAR });
  report('The same: quit with them queued', many.quit, 'ms', { floor: few.quit, most: 1000 });
  report('The same: the next start, with them interrupted', many.restart, 'ms', { floor: few.restart, over: 500 });
  const [short, long] = await atBothSizes((rig, cards) => byCommandLine(rig, cards, '--chain'));
  report('start --all, a chain of 2,000 against 200', long.queue, 'ms', { floor: short.queue, ratio: LINEAR });
  report('The same: quit with them queued', long.quit, 'ms', { floor: short.quit, most: 1000 });
}

/** @param {Report} report */
export async function queueInWindow(report) {
  const [few, many] = await atBothSizes(byWindow);
  report('Select all and Start, 2,000 cards against 200', many.queue, 'ms', { floor: few.queue, ratio: LINEAR });
  report('The same: longest stall of the main process', many.stall, 'ms', { floor: few.stall, most: 100 });
  report('The same: an iteration, against none queued', many.crowded, 'ms', { floor: many.alone, ratio: 1.1 });
  report('The same: quit with them queued', many.quit, 'ms', { floor: few.quit, most: 1000 });
}

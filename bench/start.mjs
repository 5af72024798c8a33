// From a start to the agent's first instruction, against `git worktree add`.
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { withHeadlessRig } from './headless.mjs';
import { median, timed, withRig } from './rig.mjs';
import { stamp, stampsIn } from './stamps.mjs';

/** @import { Rig } from './rig.mjs' */

const FILES = 5000;

/**
 * @param {Rig} rig
 * @param {(round: number) => Promise<string>} prepare Resolves with a card's id.
 * @param {(id: string) => Promise<number>} run Resolves with the time at which it asked for the start.
 * @returns {Promise<[time: number, floor: number]>}
 */
async function measure(rig, prepare, run = rig.run) {
  const floors = [];
  const times = [];
  for (let round = 0; round < 11; round++) {
    const id = await prepare(round);
    floors.push(await timed(() => rig.bash(`git worktree add -q -b floor-${round} ${rig.at(`floor-${round}`)}`)));
    writeFileSync(rig.at('stamps'), '');
    const askedAt = await run(id);
    const [startedAt] = stampsIn(rig.at('stamps'));
    if (startedAt === undefined) throw new Error('The agent did not start.');
    times.push(startedAt - askedAt);
  }
  return [median(times), median(floors)];
}

/**
 * @param {Rig} rig
 * @param {Parameters<Rig['open']>[0]} [settings]
 * @param {string} [script] What the agent does once it has stamped the time.
 */
function open(rig, settings = {}, script = 'true') {
  rig.standIn(`${stamp(rig.at('stamps'))}; ${script}; exit 1`);
  return rig.open({ agent: 'claude', maxFailures: 1, ...settings });
}

export const start = withRig(FILES, async (rig, report) => {
  await open(rig);
  const [time, floor] = await measure(rig, (round) => rig.add(`Task ${round}`));
  report('Start in the window to the agent, 5000 files', time, 'ms', { floor, ratio: 1.2 });
});

export const startList = withHeadlessRig(FILES, async (rig, report) => {
  await open(rig);
  /** @param {number} round */
  async function importList(round) {
    const path = `${rig.repo}/tasks-${round}.md`;
    writeFileSync(path, `- [ ] Item of round ${round}\n`);
    rig.bash('git add . && git commit -qm List');
    return (await rig.call('import.file', { project: rig.project, path, settings: {} })).id;
  }
  const [time, floor] = await measure(rig, importList, async (id) => {
    const askedAt = Date.now();
    await rig.rested(id, () => rig.cli('start', id));
    return askedAt;
  });
  report('ralphboard start of a list to its agent', time, 'ms', { floor, ratio: 1.2 });
});

/** @param {Rig} rig */
async function readySpare(rig) {
  for (;;) {
    // Storage measures every worktree, so it is asked seldom.
    await delay(2000);
    const [found] = (await rig.call('app.storage', {})).spares;
    if (found?.state === 'ready') return;
    if (found?.state === 'failed') throw new Error(found.reason ?? '');
  }
}

export const spare = withRig(FILES, async (rig, report) => {
  // A set-up on the way would cost a second.
  const setup = 'sleep 1; mkdir node_modules; echo $PWD > node_modules/for';
  await open(rig, { setup, spareWorktree: true }, `cat node_modules/for > ${rig.at('set-up-for')}`);
  /** @param {number} round */
  const add = (round) => rig.add(`Task ${round}`).finally(() => readySpare(rig));
  const [time, floor] = await measure(rig, add, async (id) => {
    const askedAt = await rig.run(id);
    if (readFileSync(rig.at('set-up-for'), 'utf8').includes(id)) throw new Error('The spare was not taken.');
    return askedAt;
  });
  report('Start to agent process with a spare, 5000 files', time, 'ms', { floor, ratio: 0.3 });
});

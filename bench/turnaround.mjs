import { readFileSync, writeFileSync } from 'node:fs';
import { descriptors, median, memoryMiB, timed, until, withRig } from './rig.mjs';

const ITERATIONS = 2000;
const STAMP = 'echo $EPOCHREALTIME';

/** @param {string} file */
const stampsIn = (file) =>
  readFileSync(file, { encoding: 'utf8', flag: 'a+' })
    .split('\n')
    .filter(Boolean)
    .map((line) => Number(line) * 1000);

/**
 * The stamps come in pairs, one as an agent starts and one as it exits.
 * @param {number[]} stamps
 */
const gapsIn = (stamps) =>
  stamps.flatMap((stamp, index) => (index > 0 && index % 2 === 0 ? [stamp - Number(stamps[index - 1])] : []));

export const start = withRig(5000, async (rig, report) => {
  rig.standIn(`${STAMP} >> ${rig.at('stamps')}; exit 1`);
  await rig.open({ agent: 'claude', maxFailures: 1 });
  const floors = [];
  const times = [];
  for (let round = 0; round < 11; round++) {
    floors.push(await timed(() => rig.bash(`git worktree add -q -b floor-${round} ${rig.at(`floor-${round}`)}`)));
    const askedAt = await rig.run(await rig.add(`Task ${round}`));
    const startedAt = stampsIn(rig.at('stamps'))[round];
    if (startedAt === undefined) throw new Error('The agent did not start.');
    times.push(startedAt - askedAt);
  }
  report('Start to agent process, 5000 files', median(times), 'ms', { floor: median(floors), ratio: 1.2 });
});

/** The git commands of one checkpoint, as the app runs them. */
const CHECKPOINT = `git add --all; git rev-parse HEAD 'HEAD^{tree}'; git write-tree; git commit -qm Work
git rev-parse HEAD 'HEAD^{tree}'; git rev-list -1 HEAD ^HEAD~ -- PLAN; git write-tree
git update-ref refs/floor/$n $(git commit-tree -p HEAD -m Checkpoint 'HEAD^{tree}'); git rev-parse HEAD 'HEAD^{tree}'`;

export const loop = withRig(1, async (rig, report) => {
  rig.standIn(
    `${STAMP} >> $STAMPS; ${STAMP} > work.txt; echo '{"type":"result","result":"More to do"}'; ${STAMP} >> $STAMPS`,
  );
  rig.env.STAMPS = rig.at('floor');
  rig.bash(
    `git checkout -qb floor; for n in $(seq 200); do claude; ${CHECKPOINT}; done > /dev/null; git checkout -q main`,
  );
  rig.env.STAMPS = rig.at('stamps');
  await rig.open({ agent: 'claude', maxIterations: ITERATIONS });

  const running = rig.run(await rig.add('A long loop'));

  /** @param {number} iteration */
  const sampleAt = async (iteration) => {
    /** @type {{ mib: number, fds: number }[]} */
    const samples = [];
    await until(() => {
      const done = stampsIn(rig.at('stamps')).length / 2;
      if (done > iteration - 200) samples.push({ mib: memoryMiB(rig.pid), fds: descriptors(rig.pid) });
      return done >= iteration;
    });
    return { mib: median(samples.map(({ mib }) => mib)), fds: median(samples.map(({ fds }) => fds)) };
  };
  const [early, late] = [await sampleAt(600), await sampleAt(ITERATIONS)];
  await running;

  const gaps = gapsIn(stampsIn(rig.at('stamps')));
  report("One agent's exit to the next one's start", median(gaps), 'ms', {
    floor: median(gapsIn(stampsIn(rig.at('floor')))),
    over: 20,
  });
  report('Iterations 1800-2000 against 400-600: time', median(gaps.slice(-200)), 'ms', {
    floor: median(gaps.slice(400, 600)),
    ratio: 1.1,
  });
  report('The same: memory of the main process', late.mib, 'MiB', { floor: early.mib, ratio: 1.1 });
  report('The same: file descriptors', late.fds, 'fds', { floor: early.fds, ratio: 1.1 });
});

export const sandbox = withRig(5000, async (rig, report) => {
  const stamps = rig.at('stamps');
  rig.standIn(
    `${STAMP} >> ${stamps}; ${STAMP} > work.txt; echo '{"type":"result","result":"More"}'; ${STAMP} >> ${stamps}`,
  );
  await rig.open({ agent: 'claude', maxIterations: 30, allowedWrites: [stamps] });

  /** @param {'guarded' | 'sandbox'} permissions */
  const gapUnder = async (permissions) => {
    writeFileSync(stamps, '');
    await rig.call('project.set', { project: rig.project, settings: { permissions } });
    await rig.run(await rig.add(permissions));
    return median(gapsIn(stampsIn(stamps)));
  };
  const floor = await gapUnder('guarded');
  report('Exit to start in the sandbox, 5000 files', await gapUnder('sandbox'), 'ms', { floor, over: 1000 });
});

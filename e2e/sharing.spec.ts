import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/board';

const FILE = '.ralphboard/settings.json';

test('a clone takes up the shared set-up, runs it once it is trusted, and keeps its own choices', async ({ board }) => {
  const setup = (name: string) => `touch "${board.flag(name)}"`;
  await board.project(
    undefined,
    '--setup',
    setup('first'),
    '--check=true',
    '--run=serve',
    '--max-iterations=7',
    '--permissions=full',
  );
  await board.ok('project', 'share');
  const shared = JSON.parse(board.read(FILE));
  expect(JSON.parse(board.read(join('.ralphboard', shared.$schema))).properties).toHaveProperty('checks');
  expect(shared).not.toHaveProperty('permissions');
  board.write({ [FILE]: JSON.stringify({ ...shared, maxIterations: 6 }) });
  expect((await board.ok('project', 'list'))[0].settings.maxIterations).toBe(6);
  board.shell('git add -A; git commit -qm Share; git clone -q . ../clone');

  board.repo = join(board.scratch, 'clone');
  const share = (changes: object) => board.write({ [FILE]: JSON.stringify({ ...shared, ...changes }) });
  share({ permissions: 'full' });
  const { settings } = await board.project(
    (a) => (a.write('.ralphboard/settings.json', '{"checks":["false"]}'), a.done()),
    '--max-failures=9',
  );
  expect(settings).toMatchObject({ maxIterations: 7, maxFailures: 9, permissions: 'guarded', setup: '', checks: [] });

  const id = await board.add('One', '--workflow=quick');
  expect(await board.refused('start', id)).toMatch(/flags.first[^]*must be trusted/);
  expect(existsSync(board.flag('first'))).toBe(false);
  // What the agent writes in its worktree is no setting, but whoever merges it is told.
  expect(await board.after('start', id, '--yes')).toMatchObject({
    verified: true,
    evidence: { warnings: [expect.stringContaining(FILE)] },
  });
  expect(existsSync(board.flag('first'))).toBe(true);

  share({ setup: setup('second'), maxIterations: 8, maxFailures: 1 });
  const next = await board.add('Two', '--workflow=quick');
  expect(await board.refused('start', next)).toContain('second');
  const inForce = async () => (await board.ok('project', 'list'))[1].settings;
  expect(await inForce()).toMatchObject({ setup: setup('first'), maxIterations: 8, maxFailures: 9 });
  await board.ok('project', 'set', '--setup=true', '--unset', 'max-failures');
  expect(await inForce()).toMatchObject({ setup: 'true', maxFailures: 1 });
  await board.after('start', next);
  expect(existsSync(board.flag('second'))).toBe(false);

  board.write({ [FILE]: '<<<<<<< HEAD' });
  expect(await board.refused('start', await board.add())).toContain(
    `${FILE} cannot be used. The JSON is not valid at line 1`,
  );
});

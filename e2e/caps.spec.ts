import { expect, test } from './support/board';
import { addSpendingProject } from './support/spender';

test('a budget that is raised is the cap, and Retry adds one allowance to a spent one', async ({ board }) => {
  await addSpendingProject(board, 1, '--budget=2');
  const { id, costUsd } = await board.quick();
  expect(costUsd).toBe(2);

  await board.ok('task', 'edit', id, '--budget=5');
  const raised = await board.after('resume', id);
  expect(raised.costUsd).toBe(5);
  expect(raised.stop.message).toContain('$10.00 in all');

  expect(await board.after('resume', id)).toMatchObject({ costUsd: 10, limits: { budget: { used: 10, cap: 10 } } });
  await board.ok('task', 'edit', id, '--budget=11');
  expect((await board.show(id)).stop.message).toContain('$1.00 of its budget of $11.00 is left');
  expect((await board.after('resume', id)).costUsd).toBe(11);
});

test('a limit on iterations that is set after retries is the limit', async ({ board }) => {
  await board.project((a) => a.write(`${a.iteration}.txt`), '--max-iterations=1');
  const { id } = await board.quick();
  for (let retry = 0; retry < 2; retry++) await board.after('resume', id);
  expect(board.calls()).toHaveLength(3);

  await board.ok('project', 'set', '--max-iterations=7');
  const task = await board.after('resume', id);
  expect(board.calls()).toHaveLength(7);
  expect(task.limits.iterations).toEqual({ used: 7, cap: 7 });
});

test('a new day starts at the daily cap that is set', async ({ board }) => {
  // These zones are 25 hours apart, so moving from the first to the second always begins a later day.
  board.env.TZ = 'Pacific/Pago_Pago';
  await addSpendingProject(board, 1);
  await board.ok('settings', '--daily-budget=3');
  const { id, stop } = await board.quick();
  expect(stop).toMatchObject({ reason: 'daily-budget', message: expect.stringContaining('is spent') });
  await board.ok('quit');

  board.env.TZ = 'Pacific/Kiritimati';
  expect((await board.ok('task', 'list'))[0].stop.message).not.toContain('is spent');
  await board.after('resume', id);
  expect(await board.ok('status')).toMatchObject({ spentToday: 3, dailyCap: 3 });
});

test('Retry says what it would allow beyond a daily cap that was lowered, and allows it', async ({ board }) => {
  await addSpendingProject(board, 3, '--budget=9');
  await board.quick('Costly');
  await board.ok('settings', '--daily-budget=2');
  const { id, stop } = await board.quick();
  expect((await board.after('resume', id)).runs).toHaveLength(1);
  expect(stop.message).toContain('$11.00 today');
  expect(await board.ok('status')).toMatchObject({ spentToday: 12, dailyCap: 11 });
  await board.ok('settings', '--daily-budget=2');
  expect((await board.ok('status')).dailyCap, 'a number that is set is the cap').toBe(2);
});

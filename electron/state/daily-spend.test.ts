import { expect, onTestFinished, test, vi } from 'vitest';
import { DailySpend } from './daily-spend';

test('a new day is announced, though nothing was spent in it', async () => {
  onTestFinished(() => vi.useRealTimers());
  const evening = new Date(2030, 0, 10, 23, 59).getTime();
  vi.useFakeTimers({ now: evening, toFake: ['Date'] });
  const projects = { preferences: { dailyBudget: 0 }, store: { value: async () => null } };
  const announced = [];
  const spend = new DailySpend(projects, { spentSince: async (time) => (time < evening ? 3 : 0) }, async (today) =>
    announced.push(today),
  );
  await spend.load();
  expect(spend.today.spentToday).toBe(3);
  vi.setSystemTime(evening + 120_000);
  await spend.refresh();
  expect(announced).toEqual([{ spentToday: 0, dailyCap: 0 }]);
});

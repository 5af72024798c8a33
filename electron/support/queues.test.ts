import { expect, test } from 'vitest';
import { Queues } from './queues';

test('work that catches up runs once more, however often it is asked for meanwhile', async () => {
  const queues = new Queues();
  const [began, release] = [Promise.withResolvers(), Promise.withResolvers()];
  let runs = 0;
  const ask = () => queues.runOnceMore('key', async () => (runs++, began.resolve(), release.promise));
  const first = ask();
  await began.promise;
  const later = [ask(), ask(), ask()];
  release.resolve();
  await Promise.all([first, ...later]);
  expect(runs).toBe(2);
});

import { expect, test } from 'vitest';
import { after, agentResult, context, flow, task } from '../testing/fixtures';

/** How many runs are refused before the task stops. `treeAt` is what each leaves in the worktree. */
function runsUntilStop(resetsAt, treeAt: (run: number) => string = () => 'base') {
  let current = after(task({ flow: flow('quick') }), context(), { type: 'start' });
  for (let run = 1; run <= 200; run++) {
    const result = agentResult({ failure: { kind: 'usage-limit', message: 'No.', resetsAt } }, treeAt(run));
    current = after(current, context(), { type: 'launched', jobId: 1 }, { type: 'job-ended', jobId: 1, result });
    if (current.stop) return [run, current.stop.cause.reason];
  }
  return null;
}

test('waiting for a usage limit has an end', () => {
  expect(runsUntilStop(undefined)).toEqual([101, 'usage-limit']);
  expect(runsUntilStop(1000)).toEqual([6, 'usage-limit']);
});

test('work that gets on between limits is not stopped', () => {
  expect(runsUntilStop(1000, (run) => `tree ${run}`)).toBeNull();
});

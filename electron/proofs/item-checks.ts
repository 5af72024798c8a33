// An item is checked where it was built, so that the next can begin soon. The proofs are made of the whole, at the end.
import { appendFile } from 'node:fs/promises';
import type { Item } from '@shared/model/item';
import type { CheckOutcome } from '@shared/model/proof';
import { firstFailed } from '../core/outcomes';
import { workflowOf } from '../core/workflows/registry';
import { commitAndTree } from '../git/refs';
import type { Worktree } from '../git/worktree';
import type { JobContext } from '../state/services';
import { Halt } from '../support/errors';
import { fingerprint } from '../support/ids';
import { inChecksTurn } from '../workspace/clean-place';
import { setUp } from '../workspace/setup';
import { leavingNoTrace } from '../workspace/traces';
import { asCommands, knownOutcomes, runSeries, type Command } from './commands';

/** The commands that judge one item. Its Verify command is the one in the database, not the one in the worktree. */
export function itemChecks({ task, project, settings }: JobContext, item: Item): Command[] {
  if (item.isSettledByPerson) return [];
  if (item.verify && !project.trusted.includes(fingerprint(item.verify))) {
    const message = `The Verify command of item ${item.id} has not been trusted. Resume to read it.`;
    throw new Halt({ reason: 'trust', message });
  }
  const projectChecks = workflowOf(task).checksEachItem || settings.checkEveryIteration ? settings.checks : [];
  return [...asCommands(item.verify ? [item.verify] : [], true), ...asCommands(projectChecks)];
}

/** Runs commands in a worktree that has nothing uncommitted, unless they have passed on the same files before. */
export async function runInWorktree(
  context: JobContext,
  worktree: Worktree,
  commands: Command[],
): Promise<CheckOutcome[]> {
  if (commands.length === 0) return [];
  const start = await commitAndTree(worktree.path);
  const where = `worktree ${start.tree}`;
  const known = await knownOutcomes(context, where, commands);
  if (known.length === commands.length && !firstFailed(known)) return known;

  await setUp(context, worktree);
  const run = (): ReturnType<typeof runSeries> =>
    runSeries(context, worktree, { where, commit: start.commit, commands });
  // Reports and caches that checks leave behind would otherwise pass for the next iteration's work.
  const { result, takenBack } = await inChecksTurn(
    context,
    () => leavingNoTrace(context, worktree, { start, isClean: true }, run),
    context.signal,
  );
  const lastLog = context.home.runFile({ id: result.runId, taskId: context.task.id }, 'log');
  if (takenBack) await appendFile(lastLog, `\r\n${takenBack}\r\n`);
  return result.outcomes;
}

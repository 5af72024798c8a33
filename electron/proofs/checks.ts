import { appendFile } from 'node:fs/promises';
import type { Item } from '@shared/model/item';
import type { CheckOutcome } from '@shared/model/proof';
import { someOf } from '@shared/text';
import { workflowOf } from '../core/workflows/registry';
import { commitAndTree } from '../git/refs';
import { modifiedFiles } from '../git/status';
import type { Worktree } from '../git/worktree';
import { runCommand, type CommandResult, type CommandRun } from '../runs/command';
import type { JobContext } from '../state/services';
import { Halt } from '../support/errors';
import { fingerprint, newId } from '../support/ids';
import { setUp } from '../workspace/setup';
import { leavingNoTrace } from '../workspace/traces';
import { withScratchWorktree } from '../workspace/worktrees';

/** Test runners and pagers that see a terminal would otherwise wait for a key. */
const CHECK_ENV = { CI: 'true', PAGER: 'cat', GIT_PAGER: 'cat' };

const keyOf = (tree: string, command: string): string => fingerprint(`${tree} ${command}`);

/** Whether the command passed on that tree. Undefined if it has not run there. */
const knownResult = ({ projects, project }: JobContext, tree: string, command: string): Promise<boolean | undefined> =>
  projects.store.checkResult(project.id, keyOf(tree, command));

/** A check that rewrites tracked files, as `lint --fix` does, has passed on something other than the commit. */
async function runUnchanging(context: JobContext, fields: CommandRun, worktree: Worktree): Promise<CommandResult> {
  const before = await modifiedFiles(worktree);
  const result = await runCommand(context, fields, worktree.path, CHECK_ENV);
  const changed = (await modifiedFiles(worktree)).filter((file) => !before.includes(file));
  if (!result.passed || changed.length === 0) return result;
  const output = `It passed only after changing ${someOf(changed)}. Run it, and commit what it changes.`;
  return { passed: false, output };
}

/** Runs commands on the commit that a clean worktree stands on. What has passed on the same tree is not run again. */
export async function runChecks(
  context: JobContext,
  worktree: Worktree,
  commands: string[],
  summary: string | null = null,
): Promise<CheckOutcome[]> {
  const { project, projects, task, turns, signal } = context;
  if (commands.length === 0) return [];
  const start = await commitAndTree(worktree.path);
  const known = await Promise.all(commands.map((command) => knownResult(context, start.tree, command)));
  // If any has to run, all do, since a later check may need what an earlier one builds.
  if (known.every(Boolean))
    return commands.map((command) => ({ command, passed: true, output: '', failsOnBase: false }));

  let runId = '';
  async function runOne(command: string): Promise<CheckOutcome> {
    await setUp(context, worktree);
    const iteration = task.loop.iteration || null;
    runId = newId();
    const fields = { id: runId, step: 'check', command, summary, startCommit: start.commit, iteration } as const;
    const result = await runUnchanging(context, fields, worktree);
    await projects.store.saveCheckResult(project.id, keyOf(start.tree, command), result.passed);
    return { command, ...result, failsOnBase: false };
  }
  async function runAll(): Promise<CheckOutcome[]> {
    const outcomes: CheckOutcome[] = [];
    // A project's checks may share ports, databases and caches, so they take turns.
    for (const command of commands)
      outcomes.push(await turns.run(`checks ${project.id}`, () => runOne(command), signal));
    return outcomes;
  }
  const isScratch = worktree.branch === null;
  if (isScratch) return runAll();
  // Reports and caches that checks leave behind would otherwise pass for the next iteration's work.
  const { result, takenBack } = await leavingNoTrace(context, worktree, { start, isClean: true }, runAll);
  const lastLog = context.home.runFile({ id: runId, taskId: task.id }, 'log');
  if (takenBack) await appendFile(lastLog, `\r\n${takenBack}\r\n`);
  return result;
}

/** Marks the failed checks that fail on the base commit too. */
export async function compareWithBase(
  context: JobContext,
  outcomes: CheckOutcome[],
  base: string,
): Promise<CheckOutcome[]> {
  const failed = outcomes.filter(({ passed, command }) => !passed && context.settings.checks.includes(command));
  if (failed.length === 0) return outcomes;
  const { tree } = await commitAndTree(context.project.path, base);
  const onBase = (command: string): Promise<boolean | undefined> => knownResult(context, tree, command);

  const unknown: string[] = [];
  for (const { command } of failed) if ((await onBase(command)) === undefined) unknown.push(command);
  try {
    if (unknown.length > 0)
      await withScratchWorktree(context, base, (scratch) => runChecks(context, scratch, unknown, 'On the base'));
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    // A base that cannot be set up says nothing about the check.
    context.log.write(`The checks of task ${context.task.id} could not be tried on its base`, error);
  }
  return Promise.all(
    outcomes.map(async (outcome) => ({
      ...outcome,
      failsOnBase: !outcome.passed && (await onBase(outcome.command)) === false,
    })),
  );
}

/** The commands that judge one item. Its Verify command is the one in the database, not the one in the worktree. */
export function itemChecks({ task, project, settings }: JobContext, item: Item): string[] {
  if (item.verify && !project.trusted.includes(fingerprint(item.verify))) {
    const message = `The Verify command of item ${item.id} has not been trusted. Resume to read it.`;
    throw new Halt({ reason: 'trust', message });
  }
  const projectChecks = workflowOf(task).checksEachItem || settings.checkEveryIteration ? settings.checks : [];
  return [...(item.verify ? [item.verify] : []), ...projectChecks];
}

import type { CheckOutcome } from '@shared/task';
import { someOf } from '@shared/text';
import { modifiedFiles } from '../git/diff';
import { commitAndTree, ownRef } from '../git/refs';
import { resetTo, snapshot, workingTree } from '../git/snapshot';
import type { Worktree } from '../git/worktree';
import { fingerprint, newId } from '../support/ids';
import { Queues } from '../support/queues';
import { Halt } from '../support/errors';
import { runCommand } from '../runs/process';
import type { JobContext } from '../state/services';
import { setUp } from '../workspace/setup';
import { withScratchWorktree } from '../workspace/worktrees';

/** A project's checks may share ports, databases and caches, so they take turns. */
const turns = new Queues();

const keyOf = (tree: string, command: string): string => fingerprint(`${tree} ${command}`);

/** A check that rewrites tracked files, as `lint --fix` does, has passed on something other than the commit. */
async function runUnchanging(
  context: JobContext,
  fields: Parameters<typeof runCommand>[1],
  { path }: Worktree,
): ReturnType<typeof runCommand> {
  const before = await modifiedFiles(path);
  const result = await runCommand(context, fields, path);
  const changed = (await modifiedFiles(path)).filter((file) => !before.includes(file));
  if (!result.passed || changed.length === 0) return result;
  return {
    passed: false,
    output: `It passed only after changing ${someOf(changed)}. Run it, and commit what it changes.`,
  };
}

/** Runs commands on the commit that a clean worktree stands on. What has passed on the same tree is not run again. */
export async function runChecks(
  context: JobContext,
  worktree: Worktree,
  commands: string[],
  summary: string | null = null,
): Promise<CheckOutcome[]> {
  const { project, projects, task, signal } = context;
  const { commit, tree } = await commitAndTree(worktree.path);
  const outcomes: CheckOutcome[] = [];
  const known = await Promise.all(
    commands.map((command) => projects.store.checkResult(project.id, keyOf(tree, command))),
  );
  const hasAllPassed = known.every(Boolean);
  let hasRun = false;
  try {
    for (const command of commands) {
      const key = keyOf(tree, command);
      // If any has to run, all do, since a later check may need what an earlier one builds.
      const result = hasAllPassed
        ? { passed: true, output: '' }
        : await turns.runUnlessAborted(project.id, signal, async () => {
            await setUp(context, worktree);
            hasRun = true;
            const fields = {
              step: 'check',
              command,
              summary,
              startCommit: commit,
              iteration: task.counters.iteration || null,
            } as const;
            const ran = await runUnchanging(context, fields, worktree);
            await projects.store.saveCheckResult(project.id, key, ran.passed);
            return ran;
          });
      outcomes.push({ command, ...result, failsOnBase: false });
    }
  } finally {
    // Reports and caches that checks leave behind would otherwise pass for the next iteration's work.
    if (hasRun && worktree.branch && (await workingTree(worktree)) !== tree) {
      await snapshot(worktree, ownRef(task.id, `after-checks/${newId()}`));
      await resetTo(worktree, commit);
    }
  }
  return outcomes;
}

/** Marks the failed checks that fail on the base commit too. */
export async function compareWithBase(
  context: JobContext,
  outcomes: CheckOutcome[],
  base: string,
): Promise<CheckOutcome[]> {
  const { project, projects, settings } = context;
  const failed = outcomes
    .filter(({ passed, command }) => !passed && settings.checks.includes(command))
    .map(({ command }) => command);
  if (failed.length === 0) return outcomes;
  const { tree } = await commitAndTree(project.path, base);
  const onBase = (command: string): Promise<boolean | undefined> =>
    projects.store.checkResult(project.id, keyOf(tree, command));

  const unknown: string[] = [];
  for (const command of failed) if ((await onBase(command)) === undefined) unknown.push(command);
  if (unknown.length > 0) {
    await withScratchWorktree(context, base, (scratch) => runChecks(context, scratch, unknown, 'On the base')).catch(
      (error: unknown) => {
        // A base that cannot be set up says nothing about the check.
        if (!(error instanceof Halt)) throw error;
      },
    );
  }
  return Promise.all(
    outcomes.map(async (outcome) => ({
      ...outcome,
      failsOnBase: !outcome.passed && (await onBase(outcome.command)) === false,
    })),
  );
}

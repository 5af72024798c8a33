// Runs a list of commands in one place, and remembers how each came out.
import { homedir } from 'node:os';
import type { CheckOutcome } from '@shared/model/proof';
import { someOf } from '@shared/text';
import { endsInFail } from '../formats/failure';
import { movedTo } from '../formats/verify-place';
import { modifiedFiles } from '../git/status';
import type { Worktree } from '../git/worktree';
import { runCommand, type CommandFailure, type CommandRun } from '../runs/command';
import type { JobContext } from '../state/services';
import { fingerprint, newId } from '../support/ids';

/** Test runners and pagers that see a terminal would otherwise wait for a key. */
const CHECK_ENV = { CI: 'true', PAGER: 'cat', GIT_PAGER: 'cat' };

export interface Command {
  command: string;
  /** It comes from a `Verify:` line. */
  isVerify?: boolean;
}

export const asCommands = (commands: string[], isVerify = false): Command[] =>
  commands.map((command) => ({ command, isVerify }));

/** A command may depend on what earlier ones have left, so its result holds only after the same ones, with the same results. */
const keyOf = (where: string, earlier: CheckOutcome[], { command, isVerify = false }: Command): string =>
  fingerprint(JSON.stringify([where, earlier.map((each) => [each.command, each.passed]), command, isVerify]));

/** How the commands came out when they last ran `where`, without their output. The list ends at one that has not. */
export async function knownOutcomes(
  { projects, project }: JobContext,
  where: string,
  commands: Command[],
): Promise<CheckOutcome[]> {
  const outcomes: CheckOutcome[] = [];
  for (const next of commands) {
    const passed = await projects.store.checkResult(project.id, keyOf(where, outcomes, next));
    if (passed === undefined) break;
    outcomes.push({ command: next.command, passed, output: '', failsOnBase: false });
  }
  return outcomes;
}

/** Why the command has failed, or null. One that rewrites tracked files, as `lint --fix` does, has passed on something else. */
async function failureOf(
  context: JobContext,
  fields: CommandRun,
  worktree: Worktree,
  isVerify = false,
): Promise<CommandFailure | null> {
  const before = await modifiedFiles(worktree);
  const { project, task } = context;
  const places = { checkouts: [task.workspace?.worktree ?? [], project.path].flat(), home: homedir() };
  const command = isVerify ? movedTo(worktree.path, fields.command, places) : fields.command;
  return runCommand(context, { ...fields, command }, worktree.path, {
    env: CHECK_ENV,
    async objection(output) {
      if (isVerify && endsInFail(output)) return 'Its last word was FAIL.';
      const changed = (await modifiedFiles(worktree)).filter((file) => !before.includes(file));
      return changed.length > 0
        ? `It passed only after changing ${someOf(changed)}. Run it, and commit what it changes.`
        : null;
    },
  });
}

export interface Series {
  /** Names the files and all else that the results depend on. */
  where: string;
  commit: string;
  commands: Command[];
  /** What the runs are called, if not just checks. */
  summary?: (command: Command) => string | null;
  /** Whether the failure of one command makes it pointless to go on to the `next`. */
  isDecisive?: (failed: Command, next: Command) => boolean;
}

/** Also returns the id of the last run. */
export async function runSeries(
  context: JobContext,
  worktree: Worktree,
  { where, commit, commands, summary, isDecisive }: Series,
): Promise<{ outcomes: CheckOutcome[]; runId: string }> {
  const { projects, project, task } = context;
  const outcomes: CheckOutcome[] = [];
  let runId = '';
  for (const next of commands) {
    const { command, isVerify } = next;
    if (commands.some((each, at) => outcomes[at]?.passed === false && isDecisive?.(each, next))) break;
    runId = newId();
    const about = { summary: summary?.(next) ?? null, startCommit: commit, iteration: task.loop.iteration || null };
    const failure = await failureOf(context, { id: runId, step: 'check', command, ...about }, worktree, isVerify);
    const { output = '', timedOut } = failure ?? {};
    // One that ran out of time may have been unlucky, and has no result to remember.
    if (!timedOut) await projects.store.saveCheckResult(project.id, keyOf(where, outcomes, next), !failure);
    outcomes.push({ command, passed: !failure, output, failsOnBase: false, ...(timedOut && { timedOut }) });
  }
  return { outcomes, runId };
}

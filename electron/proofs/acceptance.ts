import type { CheckOutcome, ProofResult } from '@shared/model/proof';
import { count, someOf } from '@shared/text';
import { inWords } from '../core/change';
import { firstFailed, named } from '../core/outcomes';
import { overlaid } from '../git/overlay';
import { asCommands } from './commands';
import { quoted, skipped } from './results';
import type { Grounds, Prover } from './types';

const WITHHELD =
  "The plan's Verify commands were not run: no person is on record as having approved them, and the agent is guarded.";

/** An item's command may look at more than the commit, such as ignored notes. Then it failed here on its own commit too. */
async function needsWorktree({ checks, acceptance }: Grounds, { command }: CheckOutcome): Promise<boolean> {
  const commit = acceptance.builtAt.get(command);
  if (!commit) return false;
  const options = {
    commands: asCommands([command], true),
    summary: () => 'Verify, as its item left it',
    needsNoOutput: true,
  };
  return firstFailed(await checks.runOrFail(commit, options)) !== undefined;
}

/** The commands were approved with the scripts that they ran then. */
async function withOldScripts({ checks, change, acceptance }: Grounds): Promise<ProofResult | null> {
  const { files, manifests } = change.behindVerify;
  const changed = inWords(change.behindVerify);
  const { project, settings } = checks.context;
  if (changed.length === 0 || !settings.testProofs) return null;
  const commit = await overlaid(project.path, change.commit, change.base, { fromBase: files, written: manifests });
  const passing = acceptance.outcomes.flatMap(({ command, passed }) => (passed ? command : []));
  const commands = [...asCommands(settings.checks), ...asCommands(passing, true)];
  const outcomes = await checks.runOrFail(commit, { commands, summary: () => "With the base's scripts" });
  const failed = firstFailed(outcomes.slice(settings.checks.length));
  if (!failed) return null;
  const summary = `The Verify command ${named(failed)} fails with the base's version of ${someOf(changed, 4)}.`;
  return { status: 'failed', summary, output: quoted([failed]) };
}

/** The work has to do what its plan said it would be seen to do. */
export const acceptance: Prover = async (grounds) => {
  const { outcomes, withheld } = grounds.acceptance;
  const failed: CheckOutcome[] = [];
  const unproven: CheckOutcome[] = [];
  for (const outcome of outcomes.filter(({ passed }) => !passed))
    ((await needsWorktree(grounds, outcome)) ? unproven : failed).push(outcome);
  const list = (some: CheckOutcome[]): string => someOf(some.map(named), 3);
  if (failed.length > 0)
    return {
      status: 'failed',
      summary: `Of the plan's Verify commands, ${list(failed)} failed.`,
      output: quoted(failed),
    };
  const gutted = await withOldScripts(grounds);
  if (gutted) return gutted;

  const passed = outcomes.filter((outcome) => outcome.passed);
  const summary = [
    passed.length > 0 && `${count(passed.length, 'Verify command')} passed: ${list(passed)}.`,
    unproven.length > 0 && `${list(unproven)} passed only in the worktree, as each item was built.`,
    withheld.length > 0 && WITHHELD,
  ]
    .filter(Boolean)
    .join(' ');
  return passed.length > 0
    ? { status: 'passed', summary }
    : skipped(summary || 'No approved plan has a Verify command.');
};

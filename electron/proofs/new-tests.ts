import type { CheckOutcome, ProofResult } from '@shared/model/proof';
import { someOf } from '@shared/text';
import { newTests, pathsOf } from '../core/change';
import { isCaseFile, roleOf } from '../formats/file-roles';
import { overlaid } from '../git/overlay';
import { filesOf } from '../git/tree';
import { SetupFailed } from '../workspace/setup';
import { firstFailed } from './commands';
import { named, skipped, whyNoTestProofs, withUnproven } from './results';
import type { Grounds, Prover } from './types';

/** The first check that fails with the new tests on the base's code. */
async function failureOnBase({ checks, change }: Grounds, removed: string[]): Promise<CheckOutcome | undefined> {
  const overlay = { fromBase: pathsOf(change, 'code', 'document'), removed };
  const commit = await overlaid(checks.context.project.path, change.commit, change.base, overlay);
  const options = { summary: () => "New tests on the base's code", isDecisive: () => true, needsNoOutput: true };
  return firstFailed(await checks.run(commit, options));
}

async function olderCaseFiles({ checks: { context }, change }: Grounds, tests: string[]): Promise<string[]> {
  return (await filesOf(context.project.path, change.commit))
    .map(({ path }) => path)
    .filter((path) => isCaseFile(path) && roleOf(path, context.settings.tests, []) === 'test' && !tests.includes(path));
}

async function prove(grounds: Grounds): Promise<ProofResult> {
  const { checks, change } = grounds;
  if (pathsOf(change, 'test').length === 0) return skipped('No test was added or changed.');
  const tests = newTests(change);
  if (tests.length === 0) return skipped('Tests were only moved, renamed or removed.');
  if (pathsOf(change, 'code').length === 0) return skipped('No code was changed.');

  const subject = `The new tests in ${someOf(tests, 3)}`;
  const vacuous = `${subject} pass on the base's code too, so they do not show that the work does anything.`;
  const failed = await failureOnBase(grounds, []);
  if (!failed) return { status: 'failed', summary: vacuous };
  const summary = `${subject} fail on the base's code, as they should.`;
  if (!(await checks.failingOn(change.base)).includes(failed.command)) return { status: 'passed', summary };

  // An older test may have been all that failed.
  const older = await olderCaseFiles(grounds, tests);
  if (older.length > 0 && !(await failureOnBase(grounds, older))) return { status: 'failed', summary: vacuous };
  return { status: 'passed', summary: `${summary} But ${named(failed)} also fails there without them.` };
}

function withoutSetup(error: unknown): ProofResult {
  if (error instanceof SetupFailed) return skipped("The set-up command fails on the base's code.");
  throw error;
}

/** A test shows that the work does something only if it fails without the work. */
export const newTestsProof: Prover = async (grounds) =>
  whyNoTestProofs(grounds.checks.context.settings) ??
  withUnproven(await prove(grounds).catch(withoutSetup), grounds.change);

import type { CheckOutcome, ProofResult } from '@shared/model/proof';
import { someOf } from '@shared/text';
import { newTests, pathsOf } from '../core/change';
import { firstFailed, named } from '../core/outcomes';
import { isCaseFile, roleOf } from '../formats/file-roles';
import { failingTest } from '../formats/test-lines';
import { overlaid, type Overlay } from '../git/overlay';
import { filesOf } from '../git/tree';
import { SetupFailed } from '../workspace/setup';
import { skipped, whyNoTestProofs, withUnproven } from './results';
import type { Grounds, Prover } from './types';

/** The first check that fails with the new tests on the base's code. */
async function failureOnBase(
  { checks, change }: Grounds,
  more: Partial<Overlay> = {},
): Promise<CheckOutcome | undefined> {
  const overlay = { fromBase: pathsOf(change, 'code', 'document'), ...more };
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
  const vacuous = {
    status: 'failed',
    summary: `${subject} pass on the base's code too, so they do not show that the work does anything.`,
  } as const;
  const failed = await failureOnBase(grounds);
  if (failed?.timedOut) return skipped(`On the base's code, ${named(failed)} ran out of time, which shows nothing.`);
  if (!failed) {
    const areRun = await failureOnBase(grounds, { written: tests.map((path) => ({ path, text: failingTest(path) })) });
    return areRun ? vacuous : skipped(`The checks do not run the new tests in ${someOf(tests, 3)}.`);
  }
  if (!(await checks.failingOn(change.base)).includes(failed.command))
    return { status: 'passed', summary: `${subject} fail on the base's code, as they should.` };

  // An older test may have been all that failed.
  const older = await olderCaseFiles(grounds, tests);
  if (older.length > 0 && !(await failureOnBase(grounds, { removed: older }))) return vacuous;
  const summary = `${subject} fail on the base's code. That shows less than usual, since the base fails by itself.`;
  return { status: 'passed', summary };
}

function withoutSetup(error: unknown): ProofResult {
  if (error instanceof SetupFailed) return skipped("The set-up command fails on the base's code.");
  throw error;
}

/** A test shows that the work does something only if it fails without the work. */
export const newTestsProof: Prover = async (grounds) =>
  whyNoTestProofs(grounds.checks.context.settings) ??
  withUnproven(await prove(grounds).catch(withoutSetup), grounds.change);

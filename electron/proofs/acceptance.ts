import { count, someOf } from '@shared/text';
import { named, quoted, skipped } from './results';
import type { Prover } from './types';

/** The work has to do what its plan said it would be seen to do. */
export const acceptance: Prover = ({ acceptance: { outcomes, withheld } }) => {
  const notRun = `The plan's Verify commands were not run: no person is on record as having approved them, and the agent is guarded.`;
  if (outcomes.length === 0) return skipped(withheld.length > 0 ? notRun : 'No approved plan has a Verify command.');
  const failed = outcomes.filter(({ passed }) => !passed);
  if (failed.length > 0) {
    const summary = `Of the approved plan's Verify commands, ${someOf(failed.map(named), 3)} failed.`;
    return { status: 'failed', summary, output: quoted(failed) };
  }
  const summary = `${count(outcomes.length, 'Verify command')} passed: ${someOf(outcomes.map(named), 3)}.`;
  return { status: 'passed', summary: withheld.length > 0 ? `${summary} ${notRun}` : summary };
};

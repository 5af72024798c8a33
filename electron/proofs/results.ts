import type { CheckOutcome, ProofResult } from '@shared/model/proof';
import type { Settings } from '@shared/model/settings';
import { fenced, someOf } from '@shared/text';
import type { Change } from '../core/change';

const MAX_QUOTED = 5;

export const skipped = (summary: string): ProofResult => ({ status: 'skipped', summary });

export const quoted = (failed: CheckOutcome[]): string =>
  failed
    .slice(0, MAX_QUOTED)
    .map(({ command, output }) => fenced(`$ ${command}\n${output}`))
    .join('\n\n');

/** Why no tests are run a second time, if that is so. */
export function whyNoTestProofs({ checks, testProofs }: Settings): ProofResult | null {
  if (checks.length === 0) return skipped('The project has no checks.');
  return testProofs ? null : skipped('The test proofs were turned off.');
}

/** Tests that share a file with the code cannot be run on another version of it. */
export function withUnproven(result: ProofResult, { inlineTests }: Change): ProofResult {
  const unproven = ` The tests inside ${someOf(inlineTests, 3)} cannot be parted from the code, so they are not proven.`;
  return inlineTests.length > 0 ? { ...result, summary: result.summary + unproven } : result;
}

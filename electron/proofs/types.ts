import type { CheckOutcome, ProofResult } from '@shared/model/proof';
import type { Acceptance } from '../core/acceptance';
import type { Change } from '../core/change';
import type { CleanChecks } from './checks';

/** What a proof is made from, once the checks have passed. */
export interface Grounds {
  checks: CleanChecks;
  change: Change;
  /** Its commands run straight after the checks, since they may need what those build. */
  acceptance: Acceptance & { outcomes: CheckOutcome[] };
}

export type Prover = (grounds: Grounds) => ProofResult | Promise<ProofResult>;

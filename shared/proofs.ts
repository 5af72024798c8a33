export interface ProofKindSpec {
  label: string;
  /** How often a failure goes back to the builder before it is a doubt. */
  returns?: number;
}

const ROWS = {
  checks: { label: 'Checks' },
  'base-tests': { label: "The base's tests" },
  'new-tests': { label: 'New tests' },
  acceptance: { label: 'Acceptance', returns: 2 },
  review: { label: 'Second opinion', returns: 3 },
} satisfies Record<string, ProofKindSpec>;

export type ProofKind = keyof typeof ROWS;

/** Those that are made once the checks have passed. One that has failed is a doubt. */
export type FurtherKind = Exclude<ProofKind, 'checks'>;

export const PROOFS: Record<ProofKind, ProofKindSpec> = ROWS;

export const FURTHER_KINDS = Object.keys(ROWS).filter((kind): kind is FurtherKind => kind !== 'checks');

export const PROOF_STATUSES = ['passed', 'failed', 'skipped'] as const;
export type ProofStatus = (typeof PROOF_STATUSES)[number];

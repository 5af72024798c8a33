import type { FurtherProof } from '@shared/model/proof';
import { FURTHER_KINDS, type FurtherKind } from '@shared/proofs';
import { acceptance } from './acceptance';
import { baseTests } from './base-tests';
import { newTestsProof } from './new-tests';
import type { Grounds, Prover } from './types';

/** Null for one that takes an agent, and so has a phase of its own. */
const PROVERS: Record<FurtherKind, Prover | null> = {
  'base-tests': baseTests,
  'new-tests': newTestsProof,
  acceptance,
  review: null,
  ci: null,
};

export async function makeProofs(grounds: Grounds): Promise<FurtherProof[]> {
  const proofs: FurtherProof[] = [];
  for (const kind of FURTHER_KINDS) {
    const result = await PROVERS[kind]?.(grounds);
    if (result) proofs.push({ kind, commit: grounds.change.commit, output: '', ...result });
  }
  return proofs;
}

import type { FurtherProof, ProofResult } from '@shared/model/proof';
import type { Task } from '@shared/model/task';
import { clipStart, count } from '@shared/text';
import { findingsIn } from '../../formats/findings';
import { operationOf } from '../jobs';
import type { AgentResult } from '../results';
import { settingsOf } from '../settings';
import { claimIn, isMerged } from '../task';
import { enter } from '../transitions';
import type { Context, PhaseRule } from '../types';
import { checksProofOf, furtherProofOf, withProof } from '../verification';
import { hasUnreadNotes, proven, returned } from './returns';

const REVIEW_CHARS = 20_000;

function resultOf({ verdict, body }: AgentResult): ProofResult {
  if (verdict === 'APPROVED') return { status: 'passed', summary: 'A fresh reviewer read the work, and approved it.' };
  if (verdict !== 'NEEDS_ITERATION') return { status: 'failed', summary: 'The reviewer gave no verdict.' };
  const found = findingsIn(body).length;
  return { status: 'failed', summary: `The reviewer did not approve${found ? `: ${count(found, 'finding')}` : ''}.` };
}

export const reviewProof = (result: AgentResult): FurtherProof => ({
  kind: 'review',
  commit: result.work.startCommit,
  output: clipStart(result.body, REVIEW_CHARS),
  ...resultOf(result),
});

function withoutOpinion(task: Task): Task {
  const commit = checksProofOf(task)?.commit ?? '';
  const summary = 'No second opinion was asked for.';
  return proven(withProof(task, { kind: 'review', commit, status: 'skipped', summary, output: '' }));
}

const checkingAgain = (task: Task): Task => enter(task, { name: 'check', claim: claimIn(task.phase) });

/** An approval was of the spec as the reviewer read it, so one that is under way begins again. */
export function withSpecChanged(task: Task): Task {
  if (task.phase.name === 'opinion' && !operationOf(task)) return checkingAgain({ ...task, jobs: [] });
  const proof = furtherProofOf(task, 'review');
  const summary = 'The spec has changed since the reviewer approved the work.';
  return proof?.status === 'passed' && !isMerged(task)
    ? withProof(task, { ...proof, status: 'skipped', summary })
    : task;
}

/** After the other proofs. When a person has them made again, an approval of the same commit still holds. */
export function seekingOpinion(task: Task, claim: 'agent' | 'person', context: Context): Task {
  if (claim === 'person' && furtherProofOf(task, 'review')?.status === 'passed') return proven(task);
  if (!settingsOf(task, context).secondOpinion) return withoutOpinion(task);
  return hasUnreadNotes(task) ? proven(task) : enter(task, { name: 'opinion', claim });
}

/** A fresh agent that can only read looks for work that is missing, faked or out of scope. */
export const opinionPhase: PhaseRule = {
  next: (task, context) =>
    settingsOf(task, context).secondOpinion ? { task, jobs: [{ step: 'review' }] } : { task: checkingAgain(task) },
  ended: {
    review(before, { result }, context) {
      if (result.failure) return before;
      const proof = reviewProof(result);
      const task = withProof(before, proof);
      // A person has committed since the checks ran.
      if (proof.commit !== checksProofOf(task)?.commit) return checkingAgain(task);
      return (result.verdict === 'NEEDS_ITERATION' && returned(task, proof, context)) || proven(task);
    },
  },
};

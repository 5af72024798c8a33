import type { Phase } from '@shared/model/phase';
import type { Task } from '@shared/model/task';
import type { StopReason } from '@shared/stops';
import { commitErrorInBrief, withConflictsOf } from '../commit-errors';
import { openItemsOf } from '../plan-parts';
import type { CheckResult } from '../results';
import { runsWholeLoop, settingsOf } from '../settings';
import { claimIn, ownsItems, update, withWorkspace } from '../task';
import { enter, halt, withFeedback } from '../transitions';
import type { Context, PhaseRule, ResultRule } from '../types';
import { changedInput, furtherProofOf, proofSettings, withProof } from '../verification';
import { describeGaps, gapsInChecks, gapsInClaim, withLeftOut } from './gaps';
import { seekingOpinion } from './opinion';
import { hasUnreadNotes, proven, returned } from './returns';

const BUILD: Phase = { name: 'build' };

/** A person asked for the checks, not for a build, so the card waits for them in Review. */
function refusedToPerson(task: Task, reason: StopReason, brief: string): Task {
  const needsBuilding = reason === 'unfinished' || (reason === 'no-change' && task.loop.mode !== 'on');
  if (!needsBuilding) return halt(task, reason, brief);
  const stopped = halt(task, 'loop-off', `${brief} Resume turns the loop back on.`);
  return update(stopped, { phase: BUILD, loop: { mode: 'off' } });
}

/** The checks have passed on a claim. */
function afterChecks(task: Task, claim: 'agent' | 'person', result: CheckResult, context: Context): Task {
  const told = result.further.map((proof) => ({ ...proof, output: withLeftOut(proof.output, result) }));
  const isReviewed = result.isOnlyRestacked && (furtherProofOf(task, 'review')?.status ?? 'skipped') !== 'skipped';
  const sentBack = told.map((proof) => returned(task, proof, context)).find(Boolean);
  return sentBack ?? (isReviewed ? proven(task) : seekingOpinion(task, claim, context));
}

const checkEnded: ResultRule<'check'> = (before, { result }, context) => {
  const { proof, further, madeUnder, commitError } = result;
  const settings = settingsOf(before, context);
  const head = { commit: proof.commit, hasEdits: !!commitError };
  // A reviewer would read just what the last one read.
  const review = result.isOnlyRestacked && furtherProofOf(before, 'review');
  const withProofs = [proof, ...further, ...(review ? [{ ...review, commit: proof.commit }] : [])].reduce(
    withProof,
    before,
  );
  const task = withConflictsOf(withWorkspace(withProofs, { head, conflicts: [] }), commitError);
  if (commitError?.kind === 'broken') return halt(task, 'commit-refused', commitErrorInBrief(commitError));
  const claim = claimIn(task.phase);
  if (claim === null)
    return enter(withFeedback(task, withLeftOut(describeGaps(gapsInChecks(result)), result) || null), BUILD);
  // The settings changed while the checks ran, so they run again.
  if (changedInput(proof, settings) || madeUnder !== proofSettings(settings)) return task;

  const gaps = gapsInClaim(task, result);
  const [first] = gaps;
  if (!first) return afterChecks(task, claim, result, context);
  // An agent would have no task, and whatever it did would pass for the work.
  if (!result.changed && !commitError && ownsItems(task) && openItemsOf(task).length === 0 && !hasUnreadNotes(task))
    return halt(task, 'no-change', 'Nothing to do: no item is open, and the branch is the same as its base.');
  const brief = gaps.map((gap) => gap.brief).join(' ');
  const told = withFeedback(task, `The work is not done yet.\n\n${withLeftOut(describeGaps(gaps), result)}`);
  if (claim === 'person') return refusedToPerson(told, first.reason, brief);
  const back = enter(told, BUILD);
  if (!runsWholeLoop(task, 'build', settings)) return back;
  return halt(back, first.reason, `loop.sh ended, but the work is not done. ${brief}`);
};

/** The app decides when work is done: a claim, a real change, no open item, and passing checks on that commit. */
export const checkPhase: PhaseRule = {
  next: (task) => ({ task, jobs: [{ step: 'check' }] }),
  ended: { check: checkEnded },
};

import { isComplete } from '@shared/item';
import type { Phase } from '@shared/model/phase';
import type { CheckOutcome } from '@shared/model/proof';
import type { Task } from '@shared/model/task';
import type { StopReason } from '@shared/stops';
import { bullets, count, fenced } from '@shared/text';
import { commitErrorInBrief, commitFeedback, withConflictsOf } from '../commit-errors';
import type { CheckResult } from '../results';
import { runsWholeLoop, settingsOf } from '../settings';
import { itemsOf, update, withWorkspace } from '../task';
import { enter, halt, withFeedback } from '../transitions';
import type { PhaseRule, ResultRule } from '../types';
import { changedInput, withProof } from '../verification';

/** One thing that stands between the work and being done. */
interface Gap {
  reason: StopReason;
  brief: string;
  /** For the agent that has to close it. */
  detail: string;
}

function checkGap({ command, output, failsOnBase }: CheckOutcome): Gap {
  const brief = `The check \`${command}\` failed${failsOnBase ? ', and fails on the base branch too' : ''}.`;
  return { reason: 'checks-failed', brief, detail: `${brief} The end of its output:\n\n${fenced(output)}` };
}

/** Failing checks, and work that could not be committed. */
export function gapsInChecks({ proof, commitError }: CheckResult): Gap[] {
  const gaps = proof.outcomes.filter(({ passed }) => !passed).map(checkGap);
  if (!commitError) return gaps;
  const reason = commitError.kind === 'conflict' ? 'unfinished' : 'commit-refused';
  return [...gaps, { reason, brief: commitErrorInBrief(commitError), detail: commitFeedback(commitError) }];
}

function gapsInClaim(task: Task, result: CheckResult): Gap[] {
  const gaps = gapsInChecks(result);
  if (!result.changed && !result.commitError) {
    const brief = 'Nothing has changed: the branch is the same as its base.';
    gaps.push({ reason: 'no-change', brief, detail: brief });
  }
  const open = itemsOf(task).flatMap((item) => (isComplete(item) ? [] : [item.title]));
  if (open.length > 0) {
    const brief = `The plan still has ${count(open.length, 'open item')}.`;
    const advice = 'Finish each, then tick it, or mark it [COMPLETE] if it has no box.';
    gaps.push({ reason: 'unfinished', brief, detail: `${brief} ${advice}\n\n${bullets(open.slice(0, 30))}` });
  }
  return gaps;
}

export const describeGaps = (gaps: Gap[]): string => gaps.map(({ detail }) => detail).join('\n\n');

const BUILD: Phase = { name: 'build' };

/** A person asked for the checks, not for a build, so the card waits for them in Review. */
function refusedToPerson(task: Task, reason: StopReason, brief: string): Task {
  const needsBuilding = reason === 'unfinished' || (reason === 'no-change' && task.loop.mode !== 'on');
  if (!needsBuilding) return halt(task, reason, brief);
  const stopped = halt(task, 'loop-off', `${brief} Resume turns the loop back on.`);
  return update(stopped, { phase: BUILD, loop: { mode: 'off' } });
}

export const checkEnded: ResultRule<'check'> = (before, { result }, context) => {
  const { proof, commitError } = result;
  const settings = settingsOf(before, context);
  const head = { commit: proof.commit, hasEdits: !!commitError };
  const task = withConflictsOf(withWorkspace(withProof(before, proof), { head, conflicts: [] }), commitError);
  if (commitError?.kind === 'broken') return halt(task, 'commit-refused', commitErrorInBrief(commitError));
  const claim = task.phase.name === 'check' ? task.phase.claim : null;
  if (claim === null) return enter(withFeedback(task, describeGaps(gapsInChecks(result)) || null), BUILD);
  // The settings changed while the checks ran, so they run again.
  if (changedInput(proof, settings)) return task;

  const gaps = gapsInClaim(task, result);
  const [first] = gaps;
  if (!first) {
    const hasUnreadNotes = task.inbox.notes.length > 0 && task.plan.approval;
    return enter(withFeedback(task, null), hasUnreadNotes ? BUILD : { name: 'finished' });
  }
  const brief = gaps.map((gap) => gap.brief).join(' ');
  const told = withFeedback(task, `The work is not done yet.\n\n${describeGaps(gaps)}`);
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

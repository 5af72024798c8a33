import { isComplete } from '@shared/item';
import type { StopReason } from '@shared/stops';
import type { CheckOutcome, Task } from '@shared/task';
import { bullets, count, fenced } from '@shared/text';
import { halt } from '../state';
import type { CheckResult, StageRule } from '../types';
import { commitFeedback } from './build';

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
export function gapsInChecks({ evidence, commitError }: CheckResult): Gap[] {
  const gaps = evidence.checks.filter(({ passed }) => !passed).map(checkGap);
  if (!commitError) return gaps;
  return [
    ...gaps,
    { reason: 'unfinished', brief: 'Changes could not be committed.', detail: commitFeedback(commitError) },
  ];
}

function gapsInClaim(task: Task, result: CheckResult): Gap[] {
  const gaps = gapsInChecks(result);
  if (!result.changed && !result.commitError) {
    const brief = 'Nothing has changed: the branch is the same as its base.';
    gaps.push({ reason: 'no-change', brief, detail: brief });
  }
  const open = task.items.filter((item) => !isComplete(item)).map(({ title }) => title);
  if (open.length > 0) {
    const brief = `The plan still has ${count(open.length, 'open item')}.`;
    gaps.push({
      reason: 'unfinished',
      brief,
      detail: `${brief} Finish each, then tick it, or mark it [COMPLETE] if it has no box.\n\n${bullets(open.slice(0, 30))}`,
    });
  }
  return gaps;
}

export const describeGaps = (gaps: Gap[]): string => gaps.map(({ detail }) => detail).join('\n\n');

/** The app decides when work is done: a claim, a real change, no open item, and passing checks on that commit. */
export const check: StageRule = {
  next: (task) => ({ task, jobs: [{ step: 'check' }] }),
  absorb(before, _job, result): Task {
    if (result.kind !== 'check') return before;
    const task = { ...before, evidence: result.evidence };
    if (task.claim === null) return { ...task, stage: 'build', feedback: describeGaps(gapsInChecks(result)) || null };

    const gaps = gapsInClaim(task, result);
    const [first] = gaps;
    if (!first) {
      if (task.notes.length > 0 && task.consent) return { ...task, stage: 'build', feedback: null };
      return { ...task, stage: 'finished', feedback: null, verified: result.evidence.checks.length > 0 };
    }
    const brief = gaps.map((gap) => gap.brief).join(' ');
    const told = { ...task, feedback: `The work is not done yet.\n\n${describeGaps(gaps)}` };
    if (task.claim === 'person') {
      return first.reason === 'unfinished' || (first.reason === 'no-change' && task.loop !== 'on')
        ? halt({ ...told, stage: 'build', loop: 'off' }, 'loop-off', `${brief} Resume turns the loop back on.`)
        : halt(told, first.reason, brief);
    }
    const back = { ...told, stage: 'build' as const };
    return task.ownLoop ? halt(back, first.reason, `loop.sh ended, but the work is not done. ${brief}`) : back;
  },
};

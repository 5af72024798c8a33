import type { CheckOutcome } from '@shared/model/proof';
import type { Task } from '@shared/model/task';
import type { StopReason } from '@shared/stops';
import { bullets, code, count, fenced } from '@shared/text';
import { commitErrorInBrief, commitFeedback } from '../commit-errors';
import { openItemsOf } from '../plan-parts';
import type { CheckResult } from '../results';

/** One thing that stands between the work and being done. */
interface Gap {
  reason: StopReason;
  brief: string;
  /** For the agent that has to close it. */
  detail: string;
}

type Checked = Pick<CheckResult, 'proof' | 'changed' | 'commitError'>;

const FAILED_BEFORE =
  'It failed before this work began, and it still has to pass: that may be the very task. If it cannot be made to pass, ask.';

function checkGap({ command, output, failsOnBase }: CheckOutcome): Gap {
  const brief = `The check ${code(command)} failed${failsOnBase ? ', as it did before the work began' : ''}.`;
  const detail = `The check ${code(command)} failed:\n\n${fenced(output)}${failsOnBase ? `\n\n${FAILED_BEFORE}` : ''}`;
  return { reason: 'checks-failed', brief, detail };
}

const aboutLeftOut = (files: string[]): string =>
  `That was in a clean checkout of your commit. If it passes in your worktree, the cause is among these files, which are ignored or hidden, and so not in the commit as you have them:\n\n${bullets(files)}\n\nPut source that the work needs where it is committed. Do not commit build output or secrets: if the checks need those, ask for a set-up command or a check that provides them.`;

/** Failing checks, and work that could not be committed. */
export function gapsInChecks({ proof, commitError }: Checked): Gap[] {
  const gaps = proof.outcomes.filter(({ passed }) => !passed).map(checkGap);
  if (!commitError) return gaps;
  const reason = commitError.kind === 'conflict' ? 'unfinished' : 'commit-refused';
  return [...gaps, { reason, brief: commitErrorInBrief(commitError), detail: commitFeedback(commitError) }];
}

export function gapsInClaim(task: Task, result: Checked): Gap[] {
  const gaps = gapsInChecks(result);
  if (!result.changed && !result.commitError) {
    const brief = 'Nothing has changed: the branch is the same as its base.';
    gaps.push({ reason: 'no-change', brief, detail: brief });
  }
  const open = openItemsOf(task).map(({ title }) => title);
  if (open.length > 0) {
    const brief = `The plan still has ${count(open.length, 'open item')}.`;
    const advice = 'Finish each, then tick it, or mark it [COMPLETE] if it has no box.';
    gaps.push({ reason: 'unfinished', brief, detail: `${brief} ${advice}\n\n${bullets(open.slice(0, 30))}` });
  }
  return gaps;
}

export const describeGaps = (gaps: Gap[]): string => gaps.map(({ detail }) => detail).join('\n\n');

export const withLeftOut = (report: string, { proof: { leftOut = [] } }: CheckResult): string =>
  report && leftOut.length > 0 ? `${report}\n\n${aboutLeftOut(leftOut)}` : report;

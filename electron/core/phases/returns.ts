import type { FurtherProof } from '@shared/model/proof';
import type { Task } from '@shared/model/task';
import { PROOFS } from '@shared/proofs';
import { isSpent, iterationLimit } from '../limits';
import { runsWholeLoop, settingsOf } from '../settings';
import { claimIn, update } from '../task';
import { enter, withFeedback } from '../transitions';
import type { Context } from '../types';

/** Work whose checks pass belongs in Review, so it is not sent back to a loop that has no iteration to give it. */
function hasBuilder(task: Task, context: Context): boolean {
  const settings = settingsOf(task, context);
  const isAgentsClaim = claimIn(task.phase) === 'agent';
  const isAtLimit = isSpent(iterationLimit(task, context)) || task.loop.noProgress >= settings.maxNoProgress;
  return isAgentsClaim && task.loop.mode !== 'off' && !isAtLimit && !runsWholeLoop(task, 'build', settings);
}

/** Gives a failed proof back to the builder. Null if it has not failed, or is now a doubt. */
export function returned(task: Task, proof: FurtherProof, context: Context): Task | null {
  const { kind, status, summary, output } = proof;
  const sofar = task.loop.returns?.[kind] ?? 0;
  if (status !== 'failed' || sofar >= (PROOFS[kind].returns ?? 0) || !hasBuilder(task, context)) return null;
  const feedback = `The work is not done yet. ${summary}\n\n${output}\n\nPut that right, and claim again. If it is mistaken, leave the work as it is, say why in the handover, and claim again too.`;
  const counted = update(task, { loop: { returns: { ...task.loop.returns, [kind]: sofar + 1 } } });
  return enter(withFeedback(counted, feedback), { name: 'build' });
}

/** A note that came while the work was being proven is read before it counts as finished. */
export const hasUnreadNotes = ({ inbox, plan }: Task): boolean => inbox.notes.length > 0 && plan.approval !== null;

/** Every proof has been made. */
export const proven = (task: Task): Task =>
  enter(update(task, { inbox: { feedback: null, standing: undefined } }), {
    name: hasUnreadNotes(task) ? 'build' : 'finished',
  });

import type { PipelineRun } from '@shared/model/flow';
import type { Task } from '@shared/model/task';
import { STOPS, type StopReason } from '@shared/stops';
import { advance } from '../advance';
import { withLimitRaised } from '../limits';
import { released } from '../release';
import { columnOf, hasJobs } from '../status';
import { withPipeline } from '../task';
import type { Context } from '../types';
import { withSettingsApplied } from './edit';
import { start } from './running';

/** Only Retry grants more money. A run for the whole team also leaves alone what a person or a limit has stopped. */
function staysStopped({ stop }: Task, isSolo: boolean): boolean {
  if (!stop) return false;
  const { reason } = stop.cause;
  const held: StopReason[] = isSolo ? [] : ['paused', 'loop-off', 'max-iterations'];
  return STOPS[reason].rest === 'gate' || ['budget', 'daily-budget', ...held].includes(reason);
}

/** Drives a card as far as the given options allow, from wherever it stands. */
export function runPipeline(before: Task, run: PipelineRun, isSolo: boolean, context: Context): Task {
  const asAsked = withPipeline(before, { run });
  if (hasJobs(before)) return withSettingsApplied(asAsked, context);
  if (columnOf(before) === 'done' || staysStopped(before, isSolo)) return before;
  const isNew = before.phase.name === 'idle';
  const ready = isNew ? start(before, context) : released(withLimitRaised(before, context), context);
  const next = advance(withPipeline(ready, { run }), context);
  // Where none of the steps asked for applies, the card stays just as it was.
  return hasJobs(next) ? next : before;
}

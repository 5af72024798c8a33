import type { PipelineRun } from '@shared/model/flow';
import type { Task } from '@shared/model/task';
import { keysOf } from '@shared/settings';
import { STOPS, type StopReason } from '@shared/stops';
import { advance } from '../advance';
import { withChoicesApplied } from '../choices';
import { limitsInTheWay, withLimitRaised } from '../limits';
import { withStopLifted } from '../lift-stop';
import { pipelineRunOf } from '../settings';
import { columnOf, hasJobs } from '../status';
import { withPipeline } from '../task';
import type { Context } from '../types';
import { start } from './running';

/** Only Retry grants more money. A run for the whole team also leaves alone what a person or a limit has stopped. */
function staysStopped({ stop }: Task, isSolo: boolean): boolean {
  if (!stop) return false;
  const { reason } = stop.cause;
  const held: StopReason[] = isSolo ? [] : ['paused', 'loop-off', 'max-iterations'];
  return STOPS[reason].rest === 'gate' || ['budget', 'daily-budget', ...held].includes(reason);
}

/** A command that starts nothing leaves the card as it was, but for what its flags choose about the steps to come. */
function withChoicesKept(task: Task, run: PipelineRun): Task {
  const { runTimeoutMs, ...choices } = run.settings;
  if (keysOf(choices).length === 0) return task;
  const earlier = pipelineRunOf(task) ?? { ...run, only: null, settings: {} };
  return withPipeline(task, { run: { ...earlier, settings: { ...earlier.settings, ...choices } } });
}

/** Drives a card as far as the given options allow, from wherever it stands. */
export function runPipeline(before: Task, run: PipelineRun, isSolo: boolean, context: Context): Task {
  const asAsked = withPipeline(before, { run });
  if (hasJobs(before)) return withChoicesApplied(asAsked, keysOf(run.settings), context);
  if (columnOf(before) === 'done') return before;
  if (staysStopped(before, isSolo)) return withChoicesKept(before, run);
  const isNew = before.phase.name === 'idle';
  const iterations = limitsInTheWay(before, context).filter(({ reason }) => reason === 'max-iterations');
  const ready = isNew ? start(before, context) : withStopLifted(iterations.reduce(withLimitRaised, before), context);
  const next = advance(withPipeline(ready, { run }), context);
  return hasJobs(next) ? next : withChoicesKept(before, run);
}

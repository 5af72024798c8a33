import type { Task } from '@shared/model/task';
import { isAskedFor } from '../goal';
import { analysePhase } from '../phases/analyse';
import { buildPhase } from '../phases/build';
import { itemPhase } from '../phases/items';
import { taskListRules } from '../phases/task-list';
import { ownsItems, pipelineOf, withPipeline } from '../task';
import { halt } from '../transitions';
import type { PhaseRule, Workflow } from '../types';
import { position } from './position';

const partByPart = itemPhase(taskListRules);
const builder: PhaseRule = {
  next: (task, context) => (ownsItems(task) ? partByPart : buildPhase).next(task, context),
  ended: partByPart.ended,
};

/** How often the pipeline has had to go over ground again: another level of splitting, a new plan, a retry. */
function repeats(task: Task): number {
  const { splitItems, badAnswers, items } = pipelineOf(task);
  const levelsSplit = new Set(splitItems.map(({ partOf }) => partOf)).size;
  return levelsSplit + (task.plan.replans ?? 0) + badAnswers + items.reduce((sum, item) => sum + item.attempts, 0);
}

/** Counts passes for `MAX_ITERATIONS`: the first, and one more for each repeat. */
function countingPasses(before: Task, task: Task): Task {
  const { run } = pipelineOf(task);
  if (!run || repeats(task) <= repeats(before)) return task;
  if (run.passes < run.maxPasses) return withPipeline(task, { run: { ...run, passes: run.passes + 1 } });
  const message = `The pipeline has used its passes (${run.maxPasses}). Retry allows as many again.`;
  return halt(task, 'max-iterations', message, before.phase);
}

/** Analyst, Builder, Validator and Integrator. */
export default {
  firstPhase: 'analyse',
  phases: { analyse: analysePhase, build: builder },
  allows: isAskedFor,
  position,
  started: (task) => withPipeline(task, { run: null }),
  stopLifted(task) {
    const { run } = pipelineOf(task);
    return withPipeline(task, { badAnswers: 0, run: run && { ...run, only: null, passes: 1 } });
  },
  resultTaken: countingPasses,
} satisfies Workflow;

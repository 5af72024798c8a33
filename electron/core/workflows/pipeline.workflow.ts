import type { Task } from '@shared/model/task';
import type { AgentStep } from '@shared/steps';
import { withOperation } from '../jobs';
import { analysePhase } from '../phases/analyse';
import { buildPhase } from '../phases/build';
import { itemPhase } from '../phases/items';
import { taskListRules } from '../phases/task-list';
import { settingsOf } from '../settings';
import { ownsItems, pipelineOf, update, withPipeline } from '../task';
import { approved, halt, toPlanning } from '../transitions';
import type { PhaseRule, ResultRule, Workflow } from '../types';
import { mergeObstacle, position, reviewModeOf } from './position';

const MAX_REPLANS = 3;

const allows = (task: Task, step: AgentStep | 'merge'): boolean => pipelineOf(task).run?.only?.includes(step) ?? true;

const critiqued: ResultRule<'plan-review'> = (before, { result: { failure, verdict, body } }, context) => {
  if (failure) return before;
  const critique = { planVersion: before.plan.latest?.version ?? 0, approved: verdict === 'APPROVED', text: body };
  const task = withPipeline(before, { critique });
  if (reviewModeOf(task, context) !== 'auto') return task;
  if (critique.approved) return approved(task, 'agent');
  const { replans } = pipelineOf(task);
  if (verdict !== 'NEEDS_ITERATION' || replans >= MAX_REPLANS) return task;
  return toPlanning(update(withPipeline(task, { replans: replans + 1 }), { plan: { feedback: body } }));
};

/** The Builder's automatic review, or the Validator's critique for a person to weigh. */
const gate: PhaseRule = {
  next(task, context) {
    const isDue = position(task, context).phase === 'REVIEW' && allows(task, 'plan-review');
    return { task, jobs: isDue && task.loop.mode !== 'off' ? [{ step: 'plan-review' }] : [] };
  },
  ended: { 'plan-review': critiqued },
};

const partByPart = itemPhase(taskListRules);
const builder: PhaseRule = {
  next: (task, context) => (ownsItems(task) ? partByPart : buildPhase).next(task, context),
  ended: partByPart.ended,
};

const integrator: PhaseRule = {
  next(task, context) {
    if (mergeObstacle(task, context) || !allows(task, 'merge')) return { task };
    const strategy = settingsOf(task, context).mergeStrategy;
    return { task: withOperation(task, { step: 'merge', strategy, message: null, consent: 'automatic' }) };
  },
  ended: {},
};

/** How often the pipeline has had to go over ground again: another level of splitting, a new plan, a retry. */
function repeats(task: Task): number {
  const { splitItems, replans, badAnswers, items } = pipelineOf(task);
  const levelsSplit = new Set(splitItems.map(({ partOf }) => partOf)).size;
  return levelsSplit + replans + badAnswers + items.reduce((sum, item) => sum + item.attempts, 0);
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
  phases: { analyse: analysePhase, gate, build: builder, finished: integrator },
  allows,
  position,
  started: (task) => withPipeline(task, { run: null, replans: 0 }),
  stopLifted(task) {
    const { run } = pipelineOf(task);
    return withPipeline(task, { badAnswers: 0, run: run && { ...run, only: null, passes: 1 } });
  },
  resultTaken: countingPasses,
} satisfies Workflow;

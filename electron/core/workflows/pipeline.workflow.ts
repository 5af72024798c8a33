import { ownsItems, type Task } from '@shared/task';
import { isAgentStep, type Step } from '@shared/words';
import { mergeObstacle, position, reviewModeOf } from '../position';
import { analyse } from '../stages/analyse';
import { build } from '../stages/build';
import { itemStage } from '../stages/items';
import { rest } from '../stages/standard';
import { approved, counted, halt, toPlanning } from '../state';
import { taskListRules } from './tasks.workflow';
import type { StageRule, Workflow } from '../types';

const MAX_REPLANS = 3;

const allows = ({ pipeline }: Task, step: Step): boolean =>
  !pipeline?.only || !(isAgentStep(step) || step === 'merge') || pipeline.only.includes(step);

/** The Builder's automatic review, or the Validator's critique for a person to weigh. */
const gate: StageRule = {
  next(task, { settings }) {
    const isDue = position(task, settings).phase === 'REVIEW' && allows(task, 'plan-review');
    return { task, jobs: isDue && task.loop !== 'off' ? [{ step: 'plan-review' }] : [] };
  },
  absorb(before, _job, result, { settings }) {
    if (result.kind !== 'agent' || result.failure) return before;
    const critique = {
      planVersion: before.plan?.version ?? 0,
      approved: result.verdict === 'APPROVED',
      text: result.body,
    };
    const task = { ...before, critique };
    if (reviewModeOf(task, settings) !== 'auto') return task;
    if (critique.approved) return approved(task);
    if (result.verdict !== 'NEEDS_ITERATION' || task.counters.replans >= MAX_REPLANS) return task;
    return toPlanning({ ...counted(task, { replans: task.counters.replans + 1 }), planFeedback: result.body });
  },
};

const groupBuild = itemStage(taskListRules);
const builder: StageRule = {
  next: (task, context) => (ownsItems(task) ? groupBuild : build).next(task, context),
  absorb: (task, ...details) => (ownsItems(task) ? groupBuild : build).absorb(task, ...details),
};

const integrator: StageRule = {
  ...rest,
  next(task, { settings }) {
    if (task.column === 'done' || mergeObstacle(task, settings) || !allows(task, 'merge')) return { task };
    return { task: { ...task, errand: { step: 'merge', strategy: settings.mergeStrategy, message: null } } };
  },
};

/** How often the pipeline has had to go over ground again: another level of splitting, a new plan, a retry. */
const repeats = (task: Task): number =>
  new Set(task.splitItems.map(({ partOf }) => partOf)).size +
  task.counters.replans +
  task.counters.badAnswers +
  task.counters.noProgress +
  task.items.reduce((sum, item) => sum + item.attempts, 0);

/** Counts passes for `MAX_ITERATIONS`: the first, and one more for each repeat. */
const countingPasses = (rule: StageRule): StageRule => ({
  next: rule.next,
  absorb(before, ...details) {
    const task = rule.absorb(before, ...details);
    if (!task.pipeline || repeats(task) <= repeats(before)) return task;
    const { passes, maxPasses } = task.pipeline;
    if (passes < maxPasses) return { ...task, pipeline: { ...task.pipeline, passes: passes + 1 } };
    return halt(
      task,
      'max-iterations',
      `The pipeline has used its passes (${maxPasses}). Resume grants as many again.`,
    );
  },
});

/** Analyst, Builder, Validator and Integrator. */
export default {
  firstStage: 'analyse',
  stages: {
    analyse: countingPasses(analyse),
    gate: countingPasses(gate),
    build: countingPasses(builder),
    finished: integrator,
  },
  allows,
  position,
} satisfies Workflow;

import type { Stage } from '@shared/task';
import { halt, toPlanning, withNewPlan } from '../state';
import type { StageRule } from '../types';
import { build } from './build';
import { check } from './check';

export const rest: StageRule = { next: (task) => ({ task }), absorb: (task) => task };

const research: StageRule = {
  next: (task) => ({ task, jobs: [{ step: 'research' }] }),
  absorb(task, _job, result) {
    if (result.kind !== 'agent' || result.failure) return task;
    const found = { ...task, findings: result.body };
    const next = task.consent ? { ...found, stage: 'build' as const } : toPlanning(found);
    return task.loop === 'on' ? halt(next, 'signoff', 'The findings are ready. Read them, then resume.') : next;
  },
};

export const plan: StageRule = {
  next: (task) => ({ task, jobs: [{ step: 'plan' }] }),
  absorb(task, _job, result) {
    if (result.kind !== 'agent') return task;
    const { failure } = result;
    if (failure) return halt(task, failure.kind === 'timeout' ? 'timeout' : 'agent-failed', failure.message);
    if (!result.plan) {
      const message = 'The run ended without writing a plan to IMPLEMENTATION_PLAN.md. Read its log, then retry.';
      return halt(task, 'no-plan', message);
    }
    return { ...withNewPlan(task, result.plan, 'agent'), stage: 'gate' };
  },
};

/** A reviewer that a person asked for by dropping a working card on Review. */
const review: StageRule = {
  next: (task) => ({ task, jobs: [{ step: 'review' }] }),
  absorb(task, _job, result) {
    if (result.kind !== 'agent' || result.failure) return task;
    if (result.verdict === 'APPROVED') return { ...task, stage: 'check', claim: 'person' };
    return { ...task, stage: 'build', feedback: `A reviewer asked for changes:\n\n${result.body}` };
  },
};

export const STANDARD_STAGES: Record<Stage, StageRule> = {
  idle: rest,
  analyse: research,
  research,
  plan,
  gate: rest,
  build,
  check,
  review,
  finished: rest,
};

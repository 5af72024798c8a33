import type { PhaseName } from '@shared/model/phase';
import { PLAN_FILE } from '@shared/words';
import { update } from '../task';
import { enter, halt, toPlanning, withFeedback, withNewPlan } from '../transitions';
import type { PhaseRule } from '../types';
import { withProof } from '../verification';
import { buildPhase, stoppedByFailure } from './build';
import { checkPhase } from './check';
import { finishedPhase } from './finished';
import { gatePhase } from './gate';
import { opinionPhase, reviewProof } from './opinion';

const resting: PhaseRule = { next: (task) => ({ task }), ended: {} };

const research: PhaseRule = {
  next: (task) => ({ task, jobs: [{ step: 'research' }] }),
  ended: {
    research(before, { result }) {
      if (result.failure) return before;
      const found = update(before, { plan: { findings: result.body } });
      const task =
        found.loop.mode === 'on' ? halt(found, 'signoff', 'The findings are ready. Read them, then resume.') : found;
      return task.plan.approval ? enter(task, { name: 'build' }) : toPlanning(task);
    },
  },
};

const plan: PhaseRule = {
  next: (task) => ({ task, jobs: [{ step: 'plan' }] }),
  ended: {
    plan(task, { result }) {
      if (result.failure) return stoppedByFailure(task, result.failure);
      if (result.plan) return enter(withNewPlan(task, result.plan, 'agent'), { name: 'gate' });
      return halt(task, 'no-plan', `The run ended without writing a plan to ${PLAN_FILE}. Read its log, then retry.`);
    },
  },
};

/** A reviewer that a person asked for by dropping a working card on Review. */
const review: PhaseRule = {
  next: (task) => ({ task, jobs: [{ step: 'review' }] }),
  ended: {
    review(task, { result }) {
      if (result.failure) return task;
      if (result.verdict === 'APPROVED')
        return enter(withProof(task, reviewProof(result)), { name: 'check', claim: 'person' });
      return enter(withFeedback(task, `A reviewer asked for changes:\n\n${result.body}`), { name: 'build' });
    },
  },
};

export const STANDARD_PHASES: Record<PhaseName, PhaseRule> = {
  idle: resting,
  analyse: research,
  research,
  plan,
  gate: gatePhase,
  build: buildPhase,
  check: checkPhase,
  opinion: opinionPhase,
  review,
  finished: finishedPhase,
  done: resting,
  merged: resting,
};

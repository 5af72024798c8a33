import { readPlan } from '../formats/plan';
import { command, findRoot } from './lookup';
import type { Handlers } from './types';

export const planHandlers: Handlers<'plan'> = {
  async 'plan.show'({ id }, session) {
    const task = await findRoot(session, id);
    return {
      versions: await session.tasks.store.plans(task.id),
      approvedVersion: task.approvedVersion,
      working: task.workingPlan?.markdown ?? null,
    };
  },
  'plan.approve': ({ id, version }, session) =>
    command(session, id, { type: 'approve', version }, { beginsWork: true }),
  'plan.again': ({ id, feedback }, session) => command(session, id, { type: 'replan', feedback }, { beginsWork: true }),
  'plan.edit': ({ id, version, markdown }, session) =>
    command(session, id, { type: 'edit-plan', version, plan: { markdown, items: readPlan(markdown).items } }),
  'plan.reviewNow': ({ id }, session) => command(session, id, { type: 'review-now' }),
};

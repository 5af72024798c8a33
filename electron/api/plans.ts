import { PLAN_FILE } from '@shared/words';
import { cardsOnApproval } from '../core/plan-parts';
import { isSplit } from '../core/task';
import { toPlanFile } from '../formats/plan';
import { verifyLines } from '../formats/verify-lines';
import { findStored } from '../state/stored-files';
import { command } from './command';
import { findTask } from './lookup';
import type { Handlers } from './types';

export const planHandlers: Handlers<'plan'> = {
  async 'plan.show'({ id }, session) {
    const task = await findTask(session, id);
    const versions = await session.tasks.store.plans(task.id);
    return {
      versions: versions.map((version) => ({ ...version, verify: verifyLines(version.markdown) })),
      approvedVersion: task.plan.approval?.version ?? null,
      working: task.plan.working?.markdown ?? null,
      cards: isSplit(task) && !task.plan.approval && task.plan.latest ? cardsOnApproval(task) : null,
    };
  },
  'plan.approve': ({ id, version }, session) =>
    command(session, id, { type: 'approve', version }, { beginsWork: true }),
  'plan.again': async ({ id, feedback, attachments }, session) =>
    command(
      session,
      id,
      { type: 'replan', feedback, attachments: await findStored(session.home, attachments) },
      { beginsWork: true },
    ),
  'plan.edit': ({ id, version, markdown }, session) =>
    command(session, id, { type: 'edit-plan', version, plan: toPlanFile(markdown, PLAN_FILE) }),
  'plan.reviewNow': ({ id }, session) => command(session, id, { type: 'review-now' }),
};

import type { Task } from '@shared/model/task';
import { blockedBy, isOutstanding } from '../core/dependencies';
import { forEachNotable } from '../state/refresh';
import type { Services } from '../state/services';

/** The tasks that this one still has to wait for. */
export const outstandingFor = async ({ tasks }: Services, { brief }: Task): Promise<Task[]> =>
  (await Promise.all(brief.after.map((id) => tasks.get(id)))).filter(isOutstanding);

/** Tells each blocked task how those that it waits for stand now. */
export const reportToBlocked = (services: Services): Promise<void> =>
  forEachNotable(
    services,
    ({ stop }) => stop?.reason === 'blocked',
    async ({ id }) => {
      const block = blockedBy(await outstandingFor(services, await services.tasks.get(id)));
      await services.tasks.dispatch(id, { type: 'dependencies-seen', block });
    },
  );

import type { Card } from '@shared/card';
import type { Task } from '@shared/model/task';
import { isActive } from '@shared/task-view';
import { footingFor } from '../state/footing';
import { forEachNotable } from '../state/refresh';
import type { Services } from '../state/services';

export async function reportFooting({ tasks }: Services, task: Task): Promise<void> {
  await tasks.dispatch(task.id, { type: 'footing-seen', footing: await footingFor(tasks, task) });
}

/** The scheduler looks after those that are at work. */
const restsOnOthers = (card: Card): boolean =>
  !isActive(card) && (card.stop?.reason === 'blocked' || card.after !== undefined || card.stackedOn !== undefined);

/** Tells each task that has come to rest how those that it waits for stand now. */
export const reportFootings = (services: Services): Promise<void> =>
  forEachNotable(services, restsOnOthers, async ({ id }) => reportFooting(services, await services.tasks.get(id)));

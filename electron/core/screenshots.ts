import type { Screenshot, StoredFile } from '@shared/model/attachment';
import type { Task } from '@shared/model/task';
import { rewoundIterations } from './iterations';
import { update } from './task';

export const MAX_SCREENSHOTS = 12;

/** More are kept than are shown, since a rewind brings older ones back. */
const MAX_KEPT = 5 * MAX_SCREENSHOTS;

export function withScreenshots(task: Task, files: StoredFile[] | undefined, iteration: number): Task {
  if (!files?.length) return task;
  const all = [...(task.delivery.screenshots ?? []), ...files.map((file) => ({ ...file, iteration }))];
  return update(task, { delivery: { screenshots: all.slice(-MAX_KEPT) } });
}

/** The latest under each name, from the iterations whose work is on the branch. */
export function screenshotsOf(task: Task): Screenshot[] {
  const rewound = rewoundIterations(task);
  const standing = (task.delivery.screenshots ?? []).filter(({ iteration }) => !rewound.includes(iteration));
  return standing.filter((one) => standing.findLast(({ name }) => name === one.name) === one).slice(-MAX_SCREENSHOTS);
}

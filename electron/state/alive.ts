import { z } from 'zod';
import type { Services } from './services';

const KEY = 'alive-at';

/** A crash leaves no time behind, and a timeline must not show work for the hours in which the app was down. */
export async function noteAlive({ tasks, projects }: Services): Promise<void> {
  if (tasks.active.length > 0) await projects.store.saveValue(KEY, Date.now());
}

export const lastAlive = async ({ projects }: Services): Promise<number> =>
  (await projects.store.value(KEY, z.number())) ?? 0;

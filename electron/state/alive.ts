import { z } from 'zod';
import type { Services } from './services';

const KEY = 'alive-at';

/** A crash leaves no time behind, and a timeline must not show work for the hours in which the app was down. */
export async function noteAlive({ tasks, projects }: Services): Promise<void> {
  if (tasks.active.length > 0) await projects.store.saveValue(KEY, Date.now());
}

/** Ends the span that each task was in when the app died, unless it only waited. It comes before any task changes. */
export async function noteDowntime({ tasks, projects }: Services): Promise<void> {
  const at = Math.max((await projects.store.value(KEY, z.number())) ?? 0, await tasks.store.lastMomentAt());
  if (at === 0) return;
  for (const { id, activity } of await tasks.notable()) {
    if (activity === 'running' || activity === 'queued')
      await tasks.store.addMoment(id, { at, state: 'stopped', label: 'Ralphboard was not running' });
  }
}

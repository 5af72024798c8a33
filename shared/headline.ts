import type { Card } from './card';
import type { Hold } from './model/job';
import { STEPS } from './steps';
import { stopLabel } from './task-view';

const HELD: Record<Hold['kind'], string> = {
  slot: 'Queued',
  'usage-limit': 'Usage limit',
  backoff: 'Retrying',
  dependency: 'Waiting for a merge',
  processes: 'Waiting for old processes',
};

/** A card's state in a word or two, for the board, the tray and notifications. Null if there is nothing to say. */
export function headline({ activity, hold, step, stop, ralphStatus, merged, column }: Card): string | null {
  if (activity === 'running') return step ? STEPS[step].doing : 'Working...';
  if (activity === 'queued' || activity === 'waiting') return HELD[hold?.kind ?? 'slot'];
  if (ralphStatus === 'failed') return 'Failed';
  if (stop) return stopLabel(stop);
  if (ralphStatus === 'awaitingapproval') return 'Review Plan';
  if (ralphStatus !== 'completed') return null;
  return merged ? 'Merged' : column === 'done' ? 'Done' : 'Complete';
}

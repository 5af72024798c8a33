import type { Card } from './card';
import { STOPS } from './stops';
import type { Hold } from './task';
import type { Step } from './words';

const DOING: Record<Step, string> = {
  triage: 'Triaging...',
  split: 'Splitting...',
  research: 'Researching...',
  plan: 'Planning...',
  'plan-review': 'Reviewing the plan...',
  build: 'Building...',
  architect: 'Designing...',
  implement: 'Building...',
  review: 'Reviewing...',
  verify: 'Verifying...',
  check: 'Checking...',
  land: 'Building...',
  'set-aside': 'Building...',
  publish: 'Pushing...',
  merge: 'Merging...',
  'pull-request': 'Opening a pull request...',
  update: 'Updating...',
  rewind: 'Rewinding...',
};

const HELD: Record<Hold['kind'], string> = {
  slot: 'Queued',
  'usage-limit': 'Usage limit',
  backoff: 'Retrying',
  dependency: 'Waiting for a merge',
};

/** A card's state in a word or two, for the board, the tray and notifications. Null if there is nothing to say. */
export function headline({ activity, hold, step, stop, ralphStatus, merged, column }: Card): string | null {
  if (activity === 'running') return step ? DOING[step] : 'Working...';
  if (activity === 'queued' || activity === 'waiting') return HELD[hold?.kind ?? 'slot'];
  if (ralphStatus === 'failed') return 'Failed';
  if (stop) return STOPS[stop.reason].label;
  if (ralphStatus === 'awaitingapproval') return 'Review Plan';
  if (ralphStatus !== 'completed') return null;
  return merged ? 'Merged' : column === 'done' ? 'Done' : 'Complete';
}

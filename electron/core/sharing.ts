// What a project takes from its repository's shared settings.

import type { Project, Settings, SharedValues, Sharing } from '@shared/model/settings';
import { DEFAULT_SETTINGS } from '@shared/settings';
import { isSameValue, SHARED_COMMANDS, SHARED_KEYS, type SharedKey } from '@shared/sharing';
import { DEFAULT_BUDGET } from './limits';

/** What the file leaves out goes back to its default. */
export const wantedBy = (values: SharedValues): Settings => ({ ...DEFAULT_SETTINGS, ...values });

/** A project from before there was such a file has chosen whatever is not the default. */
export const sharingOf = ({ sharing, settings }: Project): Sharing =>
  sharing ?? { own: SHARED_KEYS.filter((key) => !isSameValue(settings[key], DEFAULT_SETTINGS[key])), taken: [] };

/** The project, once the user has chosen these settings and given up their choice of those. */
export function withChosen(project: Project, chosen: string[], unset: SharedKey[] = []): Project {
  const { own, taken } = sharingOf(project);
  return {
    ...project,
    sharing: {
      own: SHARED_KEYS.filter((key) => chosen.includes(key) || (own.includes(key) && !unset.includes(key))),
      taken: SHARED_KEYS.filter((key) => !chosen.includes(key) && (taken.includes(key) || unset.includes(key))),
    },
  };
}

const capOf = (budget: number | null): number => (budget === 0 ? Infinity : (budget ?? DEFAULT_BUDGET));

export interface TakingUp {
  patch: Partial<Settings>;
  taken: SharedKey[];
  /** Commands that would change, or a budget that would grow, and have not been trusted. Until they are, the ones before them stay in force. */
  untrusted: SharedKey[];
}

export function takingUp(project: Project, values: SharedValues, isTrusted: (key: SharedKey) => boolean): TakingUp {
  const { own, taken } = sharingOf(project);
  const followed = SHARED_KEYS.filter((key) => !own.includes(key) && (key in values || taken.includes(key)));
  const wanted = wantedBy(values);
  const changed = followed.filter((key) => !isSameValue(wanted[key], project.settings[key]));
  const isCostlier = capOf(wanted.budget) > Math.max(DEFAULT_BUDGET, capOf(project.settings.budget));
  // Dropping a check runs nothing, but it changes what counts as proven, so that is asked about too.
  const needsTrust = (key: SharedKey): boolean =>
    key === 'budget' ? isCostlier : SHARED_COMMANDS.some((command) => command === key);
  const untrusted = changed.filter((key) => needsTrust(key) && !isTrusted(key));
  return {
    patch: Object.fromEntries(changed.filter((key) => !untrusted.includes(key)).map((key) => [key, wanted[key]])),
    taken: followed.filter((key) => (untrusted.includes(key) ? taken.includes(key) : key in values)),
    untrusted,
  };
}

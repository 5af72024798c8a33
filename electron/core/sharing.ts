// What a project takes from its repository's shared settings.

import type { Project, Settings, Sharing } from '@shared/model/settings';
import { DEFAULT_SETTINGS } from '@shared/settings';
import { SHARED_COMMANDS, SHARED_KEYS, type SharedKey } from '@shared/sharing';
import type { SharedValues } from '../formats/shared-settings';

const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

/** A project from before there was such a file has chosen whatever is not the default. */
export const sharingOf = ({ sharing, settings }: Project): Sharing =>
  sharing ?? { own: SHARED_KEYS.filter((key) => !isSame(settings[key], DEFAULT_SETTINGS[key])), taken: [] };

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

export interface TakingUp {
  patch: Partial<Settings>;
  taken: SharedKey[];
  /** Commands that would change, and have not been trusted. Until they are, the ones before them stay in force. */
  untrusted: SharedKey[];
}

export function takingUp(project: Project, values: SharedValues, isTrusted: (key: SharedKey) => boolean): TakingUp {
  const { own, taken } = sharingOf(project);
  const followed = SHARED_KEYS.filter((key) => !own.includes(key) && (key in values || taken.includes(key)));
  const wanted = { ...DEFAULT_SETTINGS, ...values };
  const changed = followed.filter((key) => !isSame(wanted[key], project.settings[key]));
  // Dropping a check runs nothing, but it changes what counts as proven, so that is asked about too.
  const untrusted = changed.filter((key) => SHARED_COMMANDS.some((command) => command === key) && !isTrusted(key));
  return {
    patch: Object.fromEntries(changed.filter((key) => !untrusted.includes(key)).map((key) => [key, wanted[key]])),
    taken: followed.filter((key) => (untrusted.includes(key) ? taken.includes(key) : key in values)),
    untrusted,
  };
}

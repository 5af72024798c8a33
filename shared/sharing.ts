import { someOf } from './text';

export const SHARED_FILE = '.ralphboard/settings.json';

/** These are taken from that file only once they are trusted. */
export const SHARED_COMMANDS = ['setup', 'checks', 'run'] as const;

/** All that the file can set. Nothing here gives an agent a permission. */
export const SHARED_KEYS = [
  ...SHARED_COMMANDS,
  'copyFiles',
  'maxIterations',
  'budget',
  'runTimeoutMs',
  'idleTimeoutMs',
  'checkTimeoutMs',
  'maxNoProgress',
  'maxFailures',
] as const;
export type SharedKey = (typeof SHARED_KEYS)[number];

export const isSameValue = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

export const isSharedKey = (key: string): key is SharedKey => SHARED_KEYS.some((each) => each === key);

export const aboutIgnored = (keys: string[]): string =>
  `${SHARED_FILE} cannot set ${someOf(keys)}, so that is ignored. It can set commands, copied files and limits.`;

/** Names what has to be trusted. A budget is no command. */
export const untrustedIn = (untrusted: { key: SharedKey }[]): string =>
  `the ${untrusted.some(({ key }) => key === 'budget') ? 'settings' : 'commands'} in ${SHARED_FILE}`;

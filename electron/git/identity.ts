import type { Env } from '../runners/environment';
import { succeeds } from './run';

/** For checkpoints, which are the app's own, and for commits on a task's branch when the user has no identity. */
export const APP_IDENTITY: Env = {
  GIT_AUTHOR_NAME: 'Ralphboard',
  GIT_AUTHOR_EMAIL: 'ralphboard@localhost',
  GIT_COMMITTER_NAME: 'Ralphboard',
  GIT_COMMITTER_EMAIL: 'ralphboard@localhost',
};

/** Whether the user has said who they are. What git would guess from the host name does not count. */
export async function hasIdentity(cwd: string): Promise<boolean> {
  const knows = (role: string): Promise<boolean> =>
    succeeds(cwd, ['var', role], { config: ['user.useConfigOnly=true'] });
  return (await Promise.all([knows('GIT_AUTHOR_IDENT'), knows('GIT_COMMITTER_IDENT')])).every(Boolean);
}

const known = new Set<string>();

/** The variables that make a commit possible here: none if the user has an identity. */
export async function identityFor(repo: string): Promise<Env> {
  if (!known.has(repo) && !(await hasIdentity(repo))) return APP_IDENTITY;
  known.add(repo);
  return {};
}

import { ifRefused, Refusal } from '@shared/refusal';
import { branchRef, resolveRef } from './refs';
import { git, outputOf, runGit, type Supervision } from './run';

async function push(repo: string, remote: string, args: string[], supervision: Supervision): Promise<void> {
  const result = await runGit(repo, ['push', '--no-follow-tags', remote, ...args], { expect: 'any', supervision });
  if (result.code !== 0) throw new Refusal(`Pushing to ${remote} failed. ${outputOf(result)}`);
}

/** Pushes one branch and nothing else. It replaces only what this repository itself last pushed, as after a rewind. */
export function pushBranch(repo: string, remote: string, branch: string, supervision: Supervision): Promise<void> {
  const ref = branchRef(branch);
  return push(repo, remote, ['--force-with-lease', '--force-if-includes', `${ref}:${ref}`], supervision);
}

/** The same for a branch that only the remote has. */
export const pushCommit = (
  repo: string,
  remote: string,
  { commit, branch }: { commit: string; branch: string },
  supervision: Supervision,
): Promise<void> => push(repo, remote, ['--force-with-lease', `${commit}:${branchRef(branch)}`], supervision);

/** Fetches a remote's branch into a ref of the app's own. */
export function fetchBranch(
  repo: string,
  remote: string,
  branch: string,
  into: string,
  supervision: Supervision,
): Promise<string> {
  const args = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', remote, `+${branchRef(branch)}:${into}`];
  return git(repo, args, { supervision });
}

/** Where a remote's branch is: as the remote says, or else as it was last fetched. Nobody is asked for a password. */
export async function remoteTip(
  repo: string,
  remote: string,
  branch: string,
  supervision: Supervision,
): Promise<string | null> {
  const env = { GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' };
  const asked = git(repo, ['ls-remote', remote, branchRef(branch)], { env, supervision, expect: 'any' });
  const [tip] = (await asked.catch(ifRefused(''))).split('\t');
  return tip || resolveRef(repo, `refs/remotes/${remote}/${branch}`);
}

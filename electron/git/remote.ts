import { Refusal } from '@shared/refusal';
import { branchRef } from './refs';
import { git, outputOf, runGit } from './run';

/** Pushes one branch and nothing else. It replaces only what this repository itself last pushed, as after a rewind. */
export async function pushBranch(repo: string, remote: string, branch: string, signal: AbortSignal): Promise<void> {
  const ref = branchRef(branch);
  const args = ['push', '--no-follow-tags', '--force-with-lease', '--force-if-includes', remote, `${ref}:${ref}`];
  const result = await runGit(repo, args, { expect: 'any', signal });
  if (result.code !== 0) throw new Refusal(`Pushing to ${remote} failed. ${outputOf(result)}`);
}

/** Fetches a remote's branch into a ref of the app's own. */
export const fetchBranch = (repo: string, remote: string, branch: string, into: string): Promise<string> =>
  git(repo, ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', remote, `+${branchRef(branch)}:${into}`]);

import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Refusal } from '@shared/refusal';
import { isSameRepository, repositoryAt } from '../formats/repository-address';
import { resolveRef } from './refs';
import { git, linesOf, runGit } from './run';

/** The top folder of the repository around `path`, with links resolved. */
export async function findRepository(path: string): Promise<string> {
  if (!existsSync(path)) throw new Refusal(`${path} does not exist.`);
  if (!(await stat(path)).isDirectory()) throw new Refusal(`${path} is a file. Choose the repository's folder.`);
  const { code, stdout, stderr } = await runGit(path, ['rev-parse', '--show-toplevel'], { expect: 'any' });
  if (code === 0) return realpath(stdout.replace(/\r?\n$/, ''));
  if (/ENOENT|git: (?:command )?not found/.test(stderr))
    throw new Refusal('git is not installed, or is not on the PATH.');
  if (/not a git repository/i.test(stderr)) {
    throw new Refusal(`${path} is not a git repository. Run \`git init\` there and make a first commit.`);
  }
  throw new Refusal(`${path} cannot be used as a git repository: ${stderr.trim()}`);
}

export const localBranches = async (repo: string): Promise<string[]> =>
  linesOf(await git(repo, ['for-each-ref', '--sort=-committerdate', '--format=%(refname:lstrip=2)', 'refs/heads']));

/** Empty if none is checked out. */
export const currentBranch = (repo: string): Promise<string> => git(repo, ['branch', '--show-current']);

/** The remote's default branch if there is one here, else the branch that is checked out, else a usual name. */
export async function detectBase(repo: string, branches: string[]): Promise<string> {
  if (branches.length === 0) {
    const problem = (await resolveRef(repo, 'HEAD'))
      ? 'has no branch. Create one'
      : 'has no commit yet. Make a first commit';
    throw new Refusal(`${repo} ${problem}, then add it again.`);
  }
  const pointsAt = (ref: string): Promise<string> => git(repo, ['symbolic-ref', '--quiet', ref], { expect: 'any' });
  const remoteDefault = (await pointsAt('refs/remotes/origin/HEAD')).replace('refs/remotes/origin/', '');
  const current = (await pointsAt('HEAD')).replace('refs/heads/', '');
  return [remoteDefault, current, 'main', 'master'].find((name) => branches.includes(name)) ?? branches[0] ?? '';
}

const configValue = (cwd: string, key: string): Promise<string> => git(cwd, ['config', '--get', key], { expect: [1] });

export async function hasCommitHooks(repo: string): Promise<boolean> {
  const hooks = resolve(repo, await git(repo, ['rev-parse', '--git-path', 'hooks'], { withHooks: true }));
  return ['pre-commit', 'commit-msg'].some((name) => existsSync(resolve(hooks, name)));
}

/** The remote that a base branch follows, else `origin`, else the only one. */
export async function remoteFor(repo: string, base: string): Promise<string | null> {
  const remotes = linesOf(await git(repo, ['remote']));
  const followed = await configValue(repo, `branch.${base}.remote`);
  return [followed, 'origin'].find((name) => remotes.includes(name)) ?? remotes[0] ?? null;
}

/** As it is configured, before any rewriting. */
export const remoteUrl = (repo: string, remote: string): Promise<string> => configValue(repo, `remote.${remote}.url`);

/** Where a task's branch is pushed. With a fork, the base often follows `upstream`, which takes no pushes. */
export async function pushRemoteFor(repo: string, base: string): Promise<string | null> {
  const [remotes, usual] = [linesOf(await git(repo, ['remote'])), await remoteFor(repo, base)];
  const chosen = [await configValue(repo, `branch.${base}.pushRemote`), await configValue(repo, 'remote.pushDefault')];
  return [...chosen, usual === 'upstream' ? 'origin' : ''].find((name) => remotes.includes(name)) ?? usual;
}

/** The remote that has the base of this pull request. For one from a fork, that may not be the one that the base follows. */
export async function remoteOfPullRequest(repo: string, base: string, url: string): Promise<string | null> {
  const usual = await remoteFor(repo, base);
  const wanted = repositoryAt(url);
  if (!usual || !wanted || !repositoryAt(await remoteUrl(repo, usual))) return usual;
  for (const remote of [usual, ...linesOf(await git(repo, ['remote']))]) {
    const address = repositoryAt(await remoteUrl(repo, remote));
    if (address && isSameRepository(address, wanted)) return remote;
  }
  return usual;
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../support/ids';
import { resolveRef } from './refs';
import { fieldsOf, git, runGit } from './run';
import { snapshot } from './snapshot';
import type { Worktree } from './worktree';

const hasSubmodules = ({ path }: Worktree): boolean => existsSync(join(path, '.gitmodules'));

export async function initSubmodules(worktree: Worktree): Promise<void> {
  if (!hasSubmodules(worktree)) return;
  const { supervision } = worktree;
  // Local addresses are allowed only for submodules that the user has initialised, and so accepted, already.
  await runGit(worktree.path, ['submodule', 'update'], {
    config: ['protocol.file.allow=always'],
    expect: 'any',
    supervision,
  });
  await git(worktree.path, ['submodule', 'update', '--init', '--recursive'], { supervision });
}

async function submodulesOf(worktree: Worktree): Promise<(Worktree & { name: string })[]> {
  if (!hasSubmodules(worktree)) return [];
  const names = fieldsOf(
    await git(worktree.path, ['submodule', 'foreach', '--quiet', '--recursive', 'printf "%s\\0" "$displaypath"']),
  );
  return Promise.all(
    names.map(async (name) => {
      const path = join(worktree.path, name);
      return {
        name: fingerprint(name).slice(0, 12),
        repo: path,
        path,
        branch: null,
        supervision: worktree.supervision,
        gitDir: await git(path, ['rev-parse', '--absolute-git-dir']),
      };
    }),
  );
}

const transfer = (into: string, from: string, ref: string): Promise<string> =>
  git(into, [
    'fetch',
    '--quiet',
    '--no-tags',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    from,
    `+${ref}:${ref}`,
  ]);

/** A submodule's objects go when its worktree does, so its work is first copied into the main repository. */
export async function saveSubmodules(worktree: Worktree, refPrefix: string): Promise<void> {
  for (const submodule of await submodulesOf(worktree)) {
    const unpublished = await git(submodule.path, ['rev-list', '-1', 'HEAD', '--not', '--remotes', '--tags']);
    if (!unpublished && !(await git(submodule.path, ['status', '--porcelain']))) continue;
    await snapshot(submodule, `${refPrefix}/${submodule.name}`);
    await transfer(worktree.repo, submodule.path, `${refPrefix}/${submodule.name}`);
  }
}

export async function restoreSubmodules(worktree: Worktree, refPrefix: string): Promise<void> {
  for (const { name, path } of await submodulesOf(worktree)) {
    const saved = await resolveRef(worktree.repo, `${refPrefix}/${name}`);
    if (!saved) continue;
    await transfer(path, worktree.repo, `${refPrefix}/${name}`);
    await git(path, ['checkout', '--quiet', '--force', '--detach', saved]);
    await git(path, ['reset', '--quiet', `${saved}^`]);
  }
}

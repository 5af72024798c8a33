import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withoutPush } from './no-push';
import { repository } from './testing/repository';

test("no push gets through, by a remote's pushurl or the user's own rewrite, and fetching still works", async () => {
  const { scratch, main, worktree } = await repository();
  const remote = join(scratch, 'remote');
  for (const path of [remote, `${remote}-mirror`]) main.git('init', '--quiet', '--bare', path);
  main.git('remote', 'add', 'own', `${remote}-mirror`);
  main.git('config', 'remote.own.pushurl', remote);
  main.git('remote', 'add', 'short', 'short:remote');
  main.git('config', `url.${scratch}/.pushInsteadOf`, 'short:');
  const variables = await withoutPush(worktree, {});
  const works = (env, cwd, ...args) => spawnSync('git', args, { cwd, env: { ...process.env, ...env } }).status === 0;

  for (const cwd of [worktree.path, main.path])
    for (const to of ['own', 'short', remote])
      expect([works(variables, cwd, 'push', to, 'HEAD'), works({}, cwd, 'push', to, 'HEAD')]).toEqual([false, true]);
  expect(works(variables, worktree.path, 'fetch', 'own')).toBe(true);
});

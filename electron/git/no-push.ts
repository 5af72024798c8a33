import { join } from 'node:path';
import type { Env } from '../runners/environment';
import { put } from '../support/files';
import { fieldsOf, git } from './run';
import { configInRepository } from './scoped-config';
import { sharedGitDir, type Worktree } from './worktree';

const NOWHERE = 'pushing-is-not-allowed::';

/**
 * Settings that send every push to an address that leads nowhere. Of several rewrites git takes the longest, so each
 * remote's address is named in full. A `pushurl` is rewritten only by `insteadOf`, which applies to fetching too.
 */
export function noPushSettings(urls: string[], pushUrls: string[]): string {
  const section = (base: string, key: string, values: string[]): string =>
    `[url ${JSON.stringify(base)}]\n${values.map((value) => `\t${key} = ${JSON.stringify(value)}\n`).join('')}`;
  const fetched = urls.filter((url) => !pushUrls.includes(url) && pushUrls.some((pushUrl) => url.startsWith(pushUrl)));
  return [
    section(NOWHERE, 'pushInsteadOf', ['', ...urls]),
    section(NOWHERE, 'insteadOf', pushUrls),
    ...fetched.map((url) => section(url, 'insteadOf', [url])),
  ].join('');
}

/** The variables under which git cannot push from this repository, whatever program starts it. */
export async function withoutPush(worktree: Worktree, env: Env): Promise<Env> {
  const args = ['config', '-z', '--get-regexp', String.raw`^remote\..+\.(push)?url$`];
  const entries = fieldsOf(await git(worktree.path, args, { expect: [1] })).map((entry) => entry.split('\n'));
  const valuesOf = (name: string): string[] => entries.flatMap(([key, value]) => (key?.endsWith(name) && value) || []);
  const file = join(worktree.gitDir, 'ralphboard-no-push.config');
  await put(file, noPushSettings(valuesOf('.url'), valuesOf('.pushurl')));
  return configInRepository(sharedGitDir(worktree), file, env);
}

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ifRefused } from '@shared/refusal';
import { clip } from '@shared/text';
import { COMMIT_MESSAGE_FILE, MERGE_MESSAGE_FILE } from '@shared/words';
import { inConventionalStyle } from '../formats/commit-message';
import { fieldsOf, git } from '../git/run';
import type { Worktree } from '../git/worktree';
import { readText } from '../support/files';

const MESSAGE_CHARS = 10_000;

async function messageIn({ path }: Worktree, file: string): Promise<string | null> {
  const text = await readText(join(path, file)).catch(ifRefused(null));
  return clip(text?.replace(/\r\n?/g, '\n').trim() ?? '', MESSAGE_CHARS) || null;
}

/** What the agent has written for the commit of this run's changes. */
export const agentsCommitMessage = (worktree: Worktree): Promise<string | null> =>
  messageIn(worktree, COMMIT_MESSAGE_FILE);

export const forgetCommitMessage = ({ path }: Worktree): Promise<void> =>
  rm(join(path, COMMIT_MESSAGE_FILE), { force: true, recursive: true });

export const agentsMergeMessage = (worktree: Worktree): Promise<string | null> =>
  messageIn(worktree, MERGE_MESSAGE_FILE);

/** The message of the branch's only commit, if it has just one and that is not in the app's own words. */
export async function onlyCommitMessage({ path }: Worktree, ground: string, appsOwn: string): Promise<string | null> {
  const args = ['log', '-2', '-z', '--no-show-signature', '--format=%B', `${ground}..HEAD`];
  const [only, another] = fieldsOf(await git(path, args, { expect: 'any' })).map((message) => message.trim());
  if (!only || another) return null;
  return [appsOwn, inConventionalStyle(appsOwn, 'chore')].some((words) => only.startsWith(words)) ? null : only;
}

import { realpathSync } from 'node:fs';
import { mkdir, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AGENT_KINDS, type AgentName } from '@shared/agents';
import type { Guard } from '../agents/command-rules';
import { guardedCommands } from '../agents/permissions';
import { withoutPush } from '../git/no-push';
import type { Worktree } from '../git/worktree';
import { userEnvironment, type Env } from '../runners/environment';
import type { TaskContext } from '../state/services';
import { namesIn } from '../support/files';
import { removeStubbornTree } from '../support/walk';

export const scratchFolder = (runId: string): string => join(realpathSync(tmpdir()), `ralphboard-run-${runId}`);

/** Runs an agent with what guarded mode gives it: its commands, a scratch folder, and a git that cannot push. */
export async function withGuard<T>(
  { settings, log }: TaskContext,
  { agent, runId, worktree, env }: { agent: AgentName; runId: string; worktree: Worktree; env: Env },
  run: (guard: Guard | null, env: Env) => Promise<T>,
): Promise<T> {
  if (settings.permissions !== 'guarded' || AGENT_KINDS[agent].isUnconfined) return run(null, env);
  const commands = guardedCommands(await namesIn(worktree.path), settings);
  const mayPush = commands.some((command) => /^git(?:$| push\b)/.test(command));
  const noPush = mayPush ? {} : await withoutPush(worktree, { ...(await userEnvironment()), ...env });
  const scratch = scratchFolder(runId);
  await mkdir(scratch, { mode: 0o700 });
  try {
    return await run(
      { commands, worktree: await realpath(worktree.path), scratch },
      { ...env, ...noPush, TMPDIR: scratch },
    );
  } finally {
    await removeStubbornTree(scratch).catch(log.catching('A scratch folder stays'));
  }
}

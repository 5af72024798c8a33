import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AGENT_KINDS, type AgentName } from '@shared/agents';
import type { Guard } from '../agents/judge';
import { guardedCommands } from '../agents/permissions';
import { withoutPush } from '../git/no-push';
import type { Worktree } from '../git/worktree';
import { userEnvironment, type Env } from '../runners/environment';
import type { TaskContext } from '../state/services';
import { namesIn } from '../support/files';
import { removeStubbornTree } from '../support/walk';

/** Runs an agent with what guarded mode gives it: its commands, a scratch folder, and a git that cannot push. */
export async function withGuard<T>(
  { settings, log }: TaskContext,
  { agent, worktree, env }: { agent: AgentName; worktree: Worktree; env: Env },
  run: (guard: Guard | null, env: Env) => Promise<T>,
): Promise<T> {
  if (settings.permissions !== 'guarded' || AGENT_KINDS[agent].isUnconfined) return run(null, env);
  const commands = guardedCommands(await namesIn(worktree.path), settings);
  const noPush = commands.includes('git push')
    ? {}
    : await withoutPush(worktree, { ...(await userEnvironment()), ...env });
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'ralphboard-run-')));
  try {
    return await run(
      { commands, worktree: await realpath(worktree.path), scratch },
      { ...env, ...noPush, TMPDIR: scratch },
    );
  } finally {
    await removeStubbornTree(scratch).catch(log.catching('A scratch folder stays'));
  }
}

import { mkdir, writeFile } from 'node:fs/promises';
import { AGENT_KINDS } from '@shared/agents';
import type { Run } from '@shared/model/run';
import type { AgentStep } from '@shared/steps';
import type { Guard } from '../agents/command-rules';
import { composePrompt } from '../agents/prompt';
import { iterationsLeft } from '../core/limits';
import { itemOf } from '../core/task';
import type { Worktree } from '../git/worktree';
import { userEnvironment, type Env } from '../runners/environment';
import type { JobContext } from '../state/services';
import { expecting } from '../support/errors';
import { put } from '../support/files';
import type { ChosenAgent } from './agent-choice';
import type { ProcessSpec } from './process';
import { mcpServer, ownNode } from './shims';

export interface AgentRequest {
  run: Run;
  worktree: Worktree;
  env: Env;
  notes: string[];
}

/** Writes what the agent reads, and says how to start it. */
export async function launchOf(
  context: JobContext<AgentStep>,
  { name, agent, model, executable, money }: ChosenAgent,
  { run, worktree, env, notes }: AgentRequest,
  guard: Guard | null,
): Promise<Pick<ProcessSpec, 'program' | 'env' | 'input'>> {
  const { task, job, project, settings, home } = context;
  const launch = agent.launch({
    executable,
    settings,
    model,
    task,
    step: job.step,
    notes,
    folder: worktree.path,
    guard,
    effort: AGENT_KINDS[name].efforts?.includes(settings.effort) ? settings.effort : '',
    budgetUsd: money?.dollars ?? null,
    gitDir: worktree.gitDir,
    mcp: mcpServer(home),
    node: ownNode(home),
    env: { ...(await userEnvironment()), ...env },
  });
  for (const [path, text] of Object.entries(launch.files ?? {})) await put(path, text);
  for (const folder of launch.folders ?? [])
    await mkdir(folder, { recursive: true }).catch(expecting(['EACCES', 'EROFS'], undefined));
  const spec = { program: { file: launch.file, args: launch.args }, env: { ...env, ...launch.env } };
  if (agent.runsWholeLoop) return spec;

  const input = home.runFile(run, 'prompt.md');
  const request = {
    step: job.step,
    item: itemOf(task, job.itemId),
    notes,
    folder: worktree.path,
    iterationsLeft: iterationsLeft(task, context.tasks.contextFor(task)),
  };
  await writeFile(input, await composePrompt({ task, project, settings }, request));
  return { ...spec, input };
}

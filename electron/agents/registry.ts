import type { Settings } from '@shared/settings';
import type { AgentStatus } from '@shared/views';
import type { AgentName } from '@shared/words';
import { userEnvironment, type Env } from '../process/environment';
import { capture, findExecutable } from '../process/executable';
import { claude } from './claude';
import { codex } from './codex';
import { custom, demo } from './custom';
import { gemini } from './gemini';
import { opencode } from './opencode';
import type { Agent } from './types';

export const AGENT_REGISTRY: Record<AgentName, Agent> = { claude, codex, gemini, opencode, custom, demo };

type Choice = Pick<Settings, 'agent' | 'agentPath'>;

/** Where an agent's program is. A configured path belongs to the project's main agent. */
export function executableOf(name: AgentName, env: Env, settings?: Choice): string | null {
  const { executable } = AGENT_REGISTRY[name];
  return executable && findExecutable((settings?.agent === name && settings.agentPath) || executable, env);
}

export async function agentStatus(name: AgentName, settings?: Choice): Promise<AgentStatus> {
  const { label, reportsCost, installHint, loginHint, login } = AGENT_REGISTRY[name];
  const env = await userEnvironment();
  const path = executableOf(name, env, settings);
  const state = path && login ? await login((args) => capture(path, args, { timeoutMs: 15_000 }), env) : 'unknown';
  return { name, label, path, login: state, reportsCost, installHint, loginHint };
}

/** The agent CLIs that the app knows, installed or not. */
export function agentStatuses(): Promise<AgentStatus[]> {
  const names = Object.keys(AGENT_REGISTRY) as AgentName[];
  return Promise.all(names.filter((name) => AGENT_REGISTRY[name].executable).map((name) => agentStatus(name)));
}

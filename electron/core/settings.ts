import { AGENT_KINDS, parseAgent, type AgentName } from '@shared/agents';
import type { PipelineRun } from '@shared/model/flow';
import type { AgentJob } from '@shared/model/job';
import type { SettingKey, Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { STEPS, type AgentStep } from '@shared/steps';
import { withPipeline } from './task';
import type { Context } from './types';

type Known = Pick<Context, 'projectSettings'>;

export const pipelineRunOf = ({ flow }: Task): PipelineRun | null => ('run' in flow ? flow.run : null);

/** The settings in force. Once a task has a branch, its base is that of the branch. */
export function settingsOf(task: Task, { projectSettings }: Known): Settings {
  const settings = { ...projectSettings, ...task.brief.settings, ...pipelineRunOf(task)?.settings };
  if (task.workspace) settings.base = task.workspace.base;
  return settings;
}

/** Those of them that do not simply follow the project's. */
export function ownSettingsOf(task: Task, { projectSettings }: Known): Partial<Settings> {
  const chosen = { ...task.brief.settings, ...pipelineRunOf(task)?.settings };
  if (!task.workspace) return chosen;
  const { base, ...others } = chosen;
  return task.workspace.base === projectSettings.base ? others : { ...others, base: task.workspace.base };
}

export const without = (settings: Partial<Settings>, keys: string[]): Partial<Settings> =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => !keys.includes(key)));

/** Drops the flags of the latest `pipeline` command for these settings. */
export function withoutPipelineFlags(task: Task, keys: SettingKey[]): Task {
  const run = pipelineRunOf(task);
  return run ? withPipeline(task, { run: { ...run, settings: without(run.settings, keys) } }) : task;
}

/** Whether the repository's loop.sh would stand in for the agent, if there is one and the work began now. */
export const acceptsLoopScript = ({ flow }: Task, settings: Settings): boolean =>
  'usesLoopScript' in flow && settings.ownLoop;

interface AgentChoice {
  agent: AgentName;
  model: string;
}

/** The agent and model for a step. A model named for one agent means nothing to another. */
export function agentFor({ flow }: Task, step: AgentStep, settings: Settings): AgentChoice {
  const usesLoopScript = 'usesLoopScript' in flow && flow.usesLoopScript && settings.ownLoop;
  if (usesLoopScript && STEPS[step].loopArgs) return { agent: 'loop', model: '' };
  const chosen = settings.stepAgents[step];
  if (!chosen) return { agent: settings.agent, model: settings.model };
  return { agent: chosen.agent, model: chosen.model || (chosen.agent === settings.agent ? settings.model : '') };
}

/** Who does a job: the agent of its step, or the fallback. */
export const agentOfJob = (task: Task, job: AgentJob, settings: Settings): AgentChoice =>
  (job.isFallback && parseAgent(settings.fallbackAgent)) || agentFor(task, job.step, settings);

/** Names what a usage limit of the job's agent holds. Another model of the usual agent may have a limit of its own. */
export function accountOf(task: Task, job: AgentJob, settings: Settings): string {
  const usual = agentFor(task, job.step, settings);
  const { agent, model } = agentOfJob(task, job, settings);
  return agent === usual.agent && model !== usual.model ? `${agent}:${model}` : agent;
}

export const runsWholeLoop = (task: Task, step: AgentStep, settings: Settings): boolean =>
  AGENT_KINDS[agentFor(task, step, settings).agent].runsWholeLoop === true;

export const mayRunAnything = (task: Task, step: AgentStep, settings: Settings): boolean =>
  settings.permissions !== 'guarded' || AGENT_KINDS[agentFor(task, step, settings).agent].isUnconfined === true;

/** A step or the fallback is given to the custom agent. */
export const handsToCustom = ({ stepAgents, fallbackAgent }: Settings): boolean =>
  [...Object.values(stepAgents), parseAgent(fallbackAgent)].some((choice) => choice?.agent === 'custom');

/** A task's own command and its choice of the custom agent came together, and go together. */
export function withCompanions(unset: SettingKey[], own: Partial<Settings>, project: Settings): SettingKey[] {
  const isCustomOwn = own.agent === 'custom' && project.agent !== 'custom';
  if (isCustomOwn && unset.includes('agentCommand')) return [...unset, 'agent'];
  const isStillUsed = handsToCustom({ ...project, ...own });
  return isCustomOwn && unset.includes('agent') && !isStillUsed ? [...unset, 'agentCommand'] : unset;
}

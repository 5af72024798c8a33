import type { AgentName, AgentStep, MergeStrategy, ReviewMode, Signoff } from './words';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

/** A project's settings. A task may override any of them. Null means "choose for me". */
export interface Settings {
  agent: AgentName;
  agentCommand: string;
  agentPath: string;
  model: string;
  stepAgents: Partial<Record<AgentStep, { agent: AgentName; model: string }>>;
  permissions: 'guarded' | 'full';
  allowedTools: string[];
  base: string;
  setup: string;
  copyFiles: string[];
  checks: string[];
  checkEveryIteration: boolean;
  checkTimeoutMs: number;
  concurrency: number;
  completionPromise: string;
  maxIterations: number | null;
  runTimeoutMs: number | null;
  idleTimeoutMs: number;
  maxNoProgress: number;
  maxFailures: number;
  /** Dollars a task, or an item of a PRD. 0 is no cap. */
  budget: number | null;
  ownLoop: boolean;
  loopPlanArgs: string;
  loopBuildArgs: string;
  mergeStrategy: MergeStrategy;
  signoff: Signoff;
  push: boolean;
  maxTaskIterations: number;
  maxGlobalIterations: number;
  recoveryMode: boolean;
  specFolders: string[];
  reviewMode: ReviewMode;
  splitMode: 'auto' | 'skip';
  autoMerge: boolean;
  autoApproveImports: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  agent: 'claude',
  agentCommand: '',
  agentPath: '',
  model: '',
  stepAgents: {},
  permissions: 'guarded',
  allowedTools: [],
  base: 'main',
  setup: '',
  copyFiles: [],
  checks: [],
  checkEveryIteration: false,
  checkTimeoutMs: 30 * MINUTE,
  concurrency: 3,
  completionPromise: 'COMPLETE',
  maxIterations: null,
  runTimeoutMs: null,
  idleTimeoutMs: 20 * MINUTE,
  maxNoProgress: 3,
  maxFailures: 3,
  budget: null,
  ownLoop: true,
  loopPlanArgs: 'plan',
  loopBuildArgs: '',
  mergeStrategy: 'squash',
  signoff: 'full',
  push: true,
  maxTaskIterations: 5,
  maxGlobalIterations: 100,
  recoveryMode: false,
  specFolders: ['specs'],
  reviewMode: 'skip',
  splitMode: 'auto',
  autoMerge: false,
  autoApproveImports: false,
};

/** Settings of the app as a whole. */
export interface Preferences {
  /** Dollars a day across all tasks. 0 is no cap. */
  dailyBudget: number;
  autoResume: boolean;
  notifications: boolean;
  editor: string;
  theme: 'system' | 'light' | 'dark';
}

export const DEFAULT_PREFERENCES: Preferences = {
  dailyBudget: 0,
  autoResume: false,
  notifications: true,
  editor: '',
  theme: 'system',
};

export interface Project {
  id: string;
  name: string;
  path: string;
  settings: Settings;
  /** Fingerprints of the repository's own commands that the user has seen and trusted. */
  trusted: string[];
  sample: boolean;
}

/** The agent and model for a step. A model named for one agent means nothing to another. */
export function agentFor(settings: Settings, step: AgentStep): { agent: AgentName; model: string } {
  const chosen = settings.stepAgents[step];
  if (!chosen) return { agent: settings.agent, model: settings.model };
  return { agent: chosen.agent, model: chosen.model || (chosen.agent === settings.agent ? settings.model : '') };
}

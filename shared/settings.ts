import type { Preferences, SettingKey, Settings } from './model/settings';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

export const DEFAULT_SETTINGS: Settings = {
  agent: 'claude',
  agentCommand: '',
  agentPath: '',
  model: '',
  effort: 'default',
  prices: [],
  stepAgents: {},
  permissions: 'guarded',
  allowedTools: [],
  allowedHosts: [],
  allowedWrites: [],
  allowedReads: [],
  allowedVariables: [],
  base: 'main',
  setup: '',
  folder: '',
  copyFiles: [],
  checks: [],
  checkEveryIteration: false,
  checkTimeoutMs: 30 * MINUTE,
  tests: [],
  testProofs: true,
  secondOpinion: false,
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

export const DEFAULT_PREFERENCES: Preferences = {
  dailyBudget: 0,
  autoResume: false,
  notifications: true,
  editor: '',
  theme: 'system',
};

export const keysOf = (settings: Partial<Settings>): SettingKey[] => Object.keys(settings) as SettingKey[];

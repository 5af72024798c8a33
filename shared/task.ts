import type { Item } from './item';
import { Refusal } from './refusal';
import type { Settings } from './settings';
import type { Stop } from './stops';
import type {
  Activity,
  AgentStep,
  Column,
  Estimate,
  MergeStrategy,
  Priority,
  RalphStatus,
  Step,
  WorkflowName,
} from './words';

/** Where a task stands in its workflow. What runs next follows from this and the stored data alone. */
export type Stage = 'idle' | 'analyse' | 'research' | 'plan' | 'gate' | 'build' | 'check' | 'review' | 'finished';

/** Work that the task wants done. A process whose job is no longer listed is killed, and its result dropped. */
export interface Job {
  id: number;
  stage: Stage;
  step: Step;
  itemId: string | null;
  /** Runs in the item's own worktree rather than the task's. */
  isolated: boolean;
  running: boolean;
  iteration: number | null;
  /** The card's column when the process started. */
  spawnedColumn: Column | null;
  /** Where the agent asked to move its card. Judged when it exits. */
  requestedColumn: Column | null;
  /** What the agent asked a person. The task pauses for it when the agent exits. */
  question: string | null;
  /** A back-off: not to be started before this time. */
  notBefore: number;
  /** End the process now, and take what it has written as its result. */
  wrapUp: boolean;
}

/** Why a task's next job cannot start yet. */
export interface Hold {
  kind: 'slot' | 'usage-limit' | 'backoff' | 'dependency';
  until: number | null;
}

/** A job outside the workflow. It runs whatever the stage, and leaves the stage as it was. */
export type Errand =
  | { step: 'merge'; strategy: MergeStrategy; message: string | null }
  | { step: 'pull-request' }
  | { step: 'publish' }
  | { step: 'update' }
  | { step: 'rewind'; target: string; iteration: number | null };

export interface CheckOutcome {
  command: string;
  passed: boolean;
  /** The end of its output, when it failed. */
  output: string;
  failsOnBase: boolean;
}

/** What the app itself saw on one commit. */
export interface Evidence {
  commit: string;
  checks: CheckOutcome[];
  warnings: string[];
}

export interface Note {
  id: number;
  text: string;
  /** The job whose prompt holds it. It stays until that job has ended well. */
  carriedBy: number | null;
}

export interface Review {
  planVersion: number;
  approved: boolean;
  text: string;
}

export interface Usage {
  tokens: number;
  /** Null where the agent reports no cost. */
  costUsd: number | null;
}

export interface Counters {
  jobs: number;
  notes: number;
  /** The number of the latest iteration. */
  iteration: number;
  /** Iterations that count against the limit. */
  spent: number;
  /** The most items that the plan has had. Builders delete finished ones, which must not shrink the limit. */
  mostItems: number;
  /** Runs so far of the other steps, by step and item. */
  steps: Record<string, number>;
  noProgress: number;
  failures: number;
  backoffs: number;
  badAnswers: number;
  replans: number;
}

/** How the latest `pipeline` command asked for the card to be driven. */
export interface PipelineRun {
  only: (AgentStep | 'merge')[] | null;
  settings: Partial<Settings>;
  maxPasses: number;
  passes: number;
}

export interface Task {
  id: string;
  projectId: string;
  title: string;
  spec: string;
  workflow: WorkflowName;
  /** Position within its column; lower is higher up. */
  order: number;
  createdAt: number;
  /** When its status or activity last changed. */
  changedAt: number;
  deletedAt: number | null;
  estimate: Estimate | null;
  priority: Priority | null;
  /** Tasks that must be merged before this one starts. */
  after: string[];
  parentId: string | null;
  /** Set on a card that only shows an item of another card. */
  mirror: { rootId: string; itemId: string } | null;
  issue: { number: number; url: string } | null;
  /** The imported PRD or task list: its place in the worktree, and its text when it was imported. */
  source: { path: string; name: string; format: string; text: string } | null;
  overrides: Partial<Settings>;

  column: Column;
  ralphStatus: RalphStatus;
  activity: Activity;
  stop: Stop | null;
  hold: Hold | null;
  stage: Stage;
  /** `once` allows a single agent more, after which the loop is `off`. */
  loop: 'on' | 'once' | 'off';
  jobs: Job[];
  errand: Errand | null;
  /** Why the latest errand failed. */
  problem: string | null;
  pauseRequested: boolean;
  /** Its place in the queue. */
  queuedAt: number;
  /** What the agent last reported doing. */
  progress: string | null;

  /** The worktree is null once it has been cleaned up. */
  workspace: { branch: string; base: string; worktree: string | null } | null;
  /** Runs the repository's own loop.sh instead of an agent. */
  ownLoop: boolean;

  /** The latest version of the plan, as it was proposed. */
  plan: { version: number; markdown: string; author: 'agent' | 'person'; feedback: string | null } | null;
  approvedVersion: number | null;
  /** A person, or their choice of workflow or review mode, has agreed to a build. */
  consent: boolean;
  /** The master copy of the plan as the builder has left it. `overwrite` puts it back even if a file is there. */
  workingPlan: { markdown: string; path: string; overwrite: boolean } | null;
  /** A loop.sh that is still planning has written a plan. */
  planDrafted: boolean;
  planFeedback: string | null;
  findings: string | null;
  critique: Review | null;

  items: Item[];
  /** Plan items that have been ticked at some time, and so may be deleted without a warning. */
  tickedTitles: string[];
  /** Parts of a card that have themselves been split. */
  splitItems: Item[];
  notes: Note[];
  /** What the next run is told about the last one. */
  feedback: string | null;
  /** Who says that the work now being checked is done. */
  claim: 'agent' | 'person' | null;
  counters: Counters;
  /** How many times over each limit has been granted. */
  allowance: { iterations: number; budget: number; daily: { day: string; times: number } | null };
  seenTrees: string[];
  usage: Usage;

  evidence: Evidence | null;
  verified: boolean;
  conflicts: string[];
  /** `head` is the commit that was last pushed to it. */
  pullRequest: { url: string; state: 'open' | 'merged' | 'closed'; head: string } | null;
  /** Proof that the base holds the work: the branch's commits `from..to`. */
  landing: { from: string; to: string } | null;
  /** The state before the latest rewind. */
  beforeRewind: { target: string; items: Item[] } | null;
  pipeline: PipelineRun | null;
}

export const isActive = (task: Pick<Task, 'activity'>): boolean =>
  task.activity !== 'idle' && task.activity !== 'paused';

export const isLooping = (task: Task): boolean => task.loop === 'on' && task.ralphStatus === 'building';

/** Imported and split cards have items of their own. Other cards show those of their plan. */
export const ownsItems = (task: Task): boolean => task.source !== null || task.items.some(({ estimate }) => estimate);

export function requireWorkspace({ workspace }: Task): NonNullable<Task['workspace']> {
  if (!workspace) throw new Refusal('The task has no branch yet, because it has never run.');
  return workspace;
}

export const settingsOf = (task: Task, projectSettings: Settings): Settings => ({
  ...projectSettings,
  ...task.overrides,
  ...task.pipeline?.settings,
});

export type NewTask = Pick<Task, 'id' | 'projectId' | 'title' | 'createdAt'> & Partial<Task>;

export const newTask = (fields: NewTask): Task => ({
  spec: '',
  workflow: 'ralph',
  order: fields.createdAt,
  changedAt: fields.createdAt,
  deletedAt: null,
  estimate: null,
  priority: null,
  after: [],
  parentId: null,
  mirror: null,
  issue: null,
  source: null,
  overrides: {},
  column: 'backlog',
  ralphStatus: 'none',
  activity: 'idle',
  stop: null,
  hold: null,
  stage: 'idle',
  loop: 'off',
  jobs: [],
  errand: null,
  problem: null,
  pauseRequested: false,
  queuedAt: 0,
  progress: null,
  workspace: null,
  ownLoop: false,
  plan: null,
  approvedVersion: null,
  consent: false,
  workingPlan: null,
  planDrafted: false,
  planFeedback: null,
  findings: null,
  critique: null,
  items: [],
  tickedTitles: [],
  splitItems: [],
  notes: [],
  feedback: null,
  claim: null,
  counters: {
    jobs: 0,
    notes: 0,
    iteration: 0,
    spent: 0,
    mostItems: 0,
    steps: {},
    noProgress: 0,
    failures: 0,
    backoffs: 0,
    badAnswers: 0,
    replans: 0,
  },
  allowance: { iterations: 1, budget: 1, daily: null },
  seenTrees: [],
  usage: { tokens: 0, costUsd: null },
  evidence: null,
  verified: false,
  conflicts: [],
  pullRequest: null,
  landing: null,
  beforeRewind: null,
  pipeline: null,
  ...fields,
});

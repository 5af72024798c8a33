import type { AgentName } from './agents';
import type { Card } from './card';
import type { Item } from './model/item';
import type { PlanVersion, VerifyLine } from './model/plan';
import type { Run } from './model/run';
import type { Preferences, Project, Settings, SharedValues } from './model/settings';
import type { Failure, SharedCommand } from './refusal';
import type { TaskJson } from './task-json';
import type { TaskView } from './task-view';

/** What all tasks together have spent today, and the cap in force. 0 is no cap. */
export interface Today {
  spentToday: number;
  dailyCap: number;
}

export interface Overview extends Today {
  projects: Project[];
  preferences: Preferences;
  /** Cards of every project that are at work or need a person. */
  notable: Card[];
  previews: Preview[];
}

/** The project's preview command, running in one task's worktree. */
export interface Preview {
  taskId: string;
  status: 'starting' | 'ready' | 'ended';
  url: string;
  command: string;
  /** Its log is read like that of a run. */
  runId: string;
  startedAt: number;
  /** Why it has ended, unless a person stopped it. */
  reason: string | null;
}

/** What a repository's `.ralphboard/settings.json` has to say just now. */
export interface SharedView {
  /** Null if there is no such file, or it cannot be read. */
  values: SharedValues | null;
  problem: string | null;
  /** Keys that the file has, and may not set. */
  ignored: string[];
  untrusted: SharedCommand[];
}

export interface AgentStatus {
  name: AgentName;
  label: string;
  path: string | null;
  login: 'subscription' | 'key' | 'none' | 'unknown';
  reportsCost: boolean;
  installHint: string;
  loginHint: string;
}

/** What was found in a folder that is about to become a project. */
export interface Detection {
  path: string;
  name: string;
  branches: string[];
  agents: AgentStatus[];
  proposed: Pick<Settings, 'base' | 'agent' | 'permissions' | 'setup' | 'checks' | 'run' | 'copyFiles' | 'folder'>;
  shared: Omit<SharedView, 'untrusted'>;
  hasOwnLoop: boolean;
  /** Null if the sandbox works here. */
  sandboxProblem: string | null;
}

export interface TaskDetail {
  task: TaskView;
  runs: Run[];
}

export interface PlanView {
  /** Oldest first. */
  versions: (PlanVersion & { verify: VerifyLine[] })[];
  approvedVersion: number | null;
  /** The plan as the builder has ticked and annotated it. */
  working: string | null;
  /** For a split card whose plan waits: the cards that an approval builds, and those that it drops. */
  cards: {
    built: string[];
    dropped: string[];
    /** Built already, though the plan no longer lists them. */
    staying: string[];
    /** The plan has no step for each card, so the cards stay as they are. */
    isOverview: boolean;
  } | null;
}

export interface Inspection {
  format: string;
  kind: 'plan' | 'prd' | 'tasks';
  title: string | null;
  total: number;
  done: number;
  items: Item[];
  /** The tags of a Task Master file that hold items. The first is the one that was read. */
  tags: string[];
  warnings: string[];
}

export interface ImportPreview extends Inspection {
  path: string;
  /** Settings that the file, or the state file beside it, asks for. */
  settings: Partial<Settings>;
  /** Why it cannot be imported, if it cannot. */
  problem: string | null;
  /** The card that runs this file already. */
  duplicate: { id: string; title: string } | null;
}

/** What came of one card of several. */
export interface BatchOutcome {
  task: TaskJson;
  failure: Failure | null;
}

/** The cards that a pasted list stands for. */
export interface CardList {
  by: 'heading' | 'line';
  cards: { title: string; spec: string }[];
  /** Entries that are ticked or struck out, and get no card. */
  skipped: number;
}

export interface FileVersion {
  mode: string;
  blob: string;
}

export interface ChangedFile {
  path: string;
  oldPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Null for a binary file. */
  lines: { added: number; removed: number } | null;
  /** Null on the side that lacks it. */
  before: FileVersion | null;
  after: FileVersion | null;
}

export interface Changes {
  from: string;
  to: string;
  files: ChangedFile[];
}

/** Saved files that are in one tree, `to`, and belong in `folder` of a worktree. */
export interface SavedPiece extends Changes {
  folder: string;
  kind: 'files' | 'ignored' | 'submodule';
}

export interface LogPage {
  text: string;
  /** The bytes of the log that the text stands for. */
  from: number;
  to: number;
  size: number;
}

export interface LogMatch {
  runId: string;
  /** The part of its line around it. */
  excerpt: string;
  /** The view that shows it. */
  view: 'activity' | 'raw';
  /** The text as that view has it, and how often it is in the line. */
  spelling: string;
  times: number;
  /** A stretch of the log that ends at this byte has the line, a little of what follows, and no later match. */
  until: number;
}

export interface LogSearch {
  /** The lines that match, in all runs. */
  total: number;
  /** The first of them, beginning with the latest run. */
  matches: LogMatch[];
}

export interface Storage {
  worktreeBytes: number;
  logBytes: number;
  freeableBytes: number;
  /** Checkpoints and saved states, and what only they hold in the repositories. */
  savedRefs: number;
  savedBytes: number;
}

/** What freeing a finished card's saved work would take away for good. */
export interface Freeable {
  id: string;
  title: string;
  refs: number;
  /** In words. */
  losses: string[];
}

/** A state of a worktree, kept before the app removed or changed it. */
export interface Saved {
  name: string;
  ref: string;
  label: string;
  savedAt: number;
  /** What it holds besides the task's work as that now stands. */
  files: string[];
  /** In words, what it holds that is no file, such as commits. */
  others: string[];
  /** A rewind left it, and the task can go back to it. */
  canReturn: boolean;
}

export interface DaySpend {
  day: string;
  tokens: number;
  costUsd: number | null;
  /** Agent runs whose cost was worked out from the user's prices. */
  estimated: number;
  /** Agent runs that gave no cost. */
  unreported: number;
}

export interface Diagnosis {
  name: string;
  level: 'ok' | 'warning' | 'problem';
  detail: string;
}

export interface OwnerStatus extends Today {
  pid: number;
  version: string;
  home: string;
  mode: 'app' | 'headless';
  running: number;
  queued: number;
  waiting: number;
}

export type AppEvent =
  | { type: 'card'; card: Card }
  | { type: 'runs'; taskId: string }
  | { type: 'today'; today: Today }
  | { type: 'projects' }
  | { type: 'previews'; previews: Preview[] }
  /** Sent only to those who watch the run. They fetch what they are ready for. */
  | { type: 'log'; runId: string }
  | { type: 'quitting' };

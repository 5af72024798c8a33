import type { Item } from '@shared/item';
import type { RunFailure } from '@shared/run';
import type { Settings } from '@shared/settings';
import type { Denial, Stop } from '@shared/stops';
import type { Evidence, Job, Stage, Task } from '@shared/task';
import type { Position } from '@shared/views';
import type { Step } from '@shared/words';
import type { Markers } from '../formats/markers';

/** All that a decision may know beyond the task itself. */
export interface Context {
  now: number;
  today: string;
  projectSettings: Settings;
  /** The same with the task's own laid over them. */
  settings: Settings;
  /** The repository has a `.ralph/loop.sh`. */
  hasOwnLoop: boolean;
}

/** What git shows of one run. */
export interface Work {
  startCommit: string;
  startTree: string;
  commit: string;
  tree: string;
  /** Why the changes could not be committed: a hook's output, say. */
  commitError: string | null;
}

export interface FoundPlan {
  markdown: string;
  path: string;
  items: Item[];
}

export interface AgentResult extends Markers {
  kind: 'agent';
  failure: RunFailure | null;
  claimed: boolean;
  denials: Denial[];
  work: Work;
  plan: FoundPlan | null;
  /** The text of the result file, for steps that answer in JSON. */
  answer: string | null;
}

export interface CheckResult {
  kind: 'check';
  evidence: Evidence;
  /** The commit differs from the merge base, plan and control files aside. */
  changed: boolean;
  /** Why part of the work is not in that commit. */
  commitError: string | null;
}

export type JobResult =
  | AgentResult
  | CheckResult
  | { kind: 'halted'; stop: Stop }
  | { kind: 'done' }
  /** A parallel item's work did not fit with the rest, and has been set aside. */
  | { kind: 'rejected'; reason: string }
  | { kind: 'merged'; landing: NonNullable<Task['landing']> }
  | { kind: 'item-landed'; commit: string }
  | { kind: 'pull-request'; url: string; head: string }
  | { kind: 'updated'; conflicts: string[] }
  /** `undone` are the items whose work is no longer on the branch. */
  | { kind: 'rewound'; before: string; plan: FoundPlan | null; undone: string[] };

export type JobRequest = Pick<Job, 'step'> & Partial<Pick<Job, 'itemId' | 'isolated'>>;

/** Jobs to add, or none: then the task has moved to another stage, has stopped, or waits. */
export interface Next {
  task: Task;
  jobs?: JobRequest[];
}

export interface StageRule {
  next(task: Task, context: Context): Next;
  /** Folds a job's result into the task. Limits, questions and logins have been dealt with already. */
  absorb(task: Task, job: Job, result: JobResult, context: Context): Task;
}

export interface Workflow {
  /** Where Start begins. Beginning at `build` needs no plan: choosing the workflow is the consent. */
  firstStage: Stage;
  /** Whether a repository's loop.sh may stand in for the agent. */
  acceptsOwnLoop?: boolean;
  /** Whether each item, rather than the task, gets the budget. */
  budgetPerItem?: boolean;
  /** Whether the project's checks judge each item, and not only the whole. */
  checksEachItem?: boolean;
  /** Whether each item has a folder of notes in the repository. */
  keepsNotes?: boolean;
  /** The stages that it runs differently from the standard ones. */
  stages?: Partial<Record<Stage, StageRule>>;
  iterationLimit?(task: Task, settings: Settings): number;
  /** Whether the user has asked for this step to run just now. */
  allows?(task: Task, step: Step): boolean;
  position?(task: Task, settings: Settings): Position;
}

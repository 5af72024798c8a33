import type { AgentName } from './agents';
import type { Attachment, Screenshot } from './model/attachment';
import type { ReviewComment } from './model/following';
import type { Item, ItemSummary } from './model/item';
import type { Hold, Job } from './model/job';
import type { Notice } from './model/notice';
import type { Denial, LimitCause, StopCause } from './model/phase';
import type { Approval, PlanCritique } from './model/plan';
import type { CheckOutcome, Finding, Size } from './model/proof';
import type { Preferences, SettingKey, Settings } from './model/settings';
import type { Usage } from './model/spending';
import type { Brief, Problem, PullRequest, Task, Workspace } from './model/task';
import type { Position } from './position';
import type { ProofKind, ProofStatus } from './proofs';
import { STOPS, type StopReason } from './stops';
import { count } from './text';
import type { Activity, Column, RalphStatus, RunUntil, Signoff, WorkflowName } from './words';

/** A stop as people and programs see it. */
export interface StopView {
  reason: StopReason;
  message: string;
  denials?: Denial[];
  /** What stopped the task, a limit or another task, is no longer in its way. */
  isLifted?: true;
  /** Another task holds it up, and it goes on by itself when that does. */
  isHeldUp?: true;
  /** The item that it could not get past. */
  itemId?: string;
  /** The message without what the stop's label has said already. */
  brief?: string;
  /** What to try, where the message does not say. */
  advice?: string;
  /** The setting that bears on it. */
  setting?: SettingKey | keyof Preferences;
  /** The check that the work keeps failing. */
  failingCheck?: string;
}

export interface ProofView {
  kind: ProofKind;
  status: ProofStatus;
  summary: string;
}

/** A reason to look at work whose checks have passed. Its output is Markdown. */
export interface Doubt {
  kind: ProofKind;
  summary: string;
  output: string;
}

export interface Evidence {
  commit: string;
  checks: CheckOutcome[];
  /** The summaries of the doubts come first. */
  warnings: string[];
  proofs: ProofView[];
  doubts: Doubt[];
  findings: Finding[];
  /** What the builder says that it changed, decided and risked. */
  handover: string | null;
  /** Pictures that the builder has made. They are its own account too. */
  screenshots: Screenshot[];
  size: Size | null;
  /** What its agents tried, and guarded mode denied. */
  denials: Denial[];
}

export interface LimitView {
  used: number;
  cap: number;
}

/** Why work is not verified, each with the words that finish the sentence "This work is unverified:". */
export const UNVERIFIED = {
  unfinished: 'it has not been finished and checked',
  'no-checks': 'the project has no checks',
  'checks-changed': 'the checks have changed since they ran',
  'base-changed': 'its base has changed since the checks ran',
  'work-changed': 'it has changed since the checks ran',
  unpushed: 'it has work in a submodule that has not been pushed',
} as const;

export type Verification = 'verified' | keyof typeof UNVERIFIED;

/** All that is shown of a task, worked out from what is stored. The card and the JSON are made from this. */
export interface TaskView
  extends Omit<Brief, 'settings' | 'attachments'>, Pick<Task, 'id' | 'projectId' | 'order' | 'changedAt'> {
  isDeleted: boolean;
  attachments: Attachment[];
  /** For a part of a split card, the card itself. */
  rootId: string | null;
  workflow: WorkflowName;
  /** The settings in which it differs from its project. */
  ownSettings: Partial<Settings>;

  column: Column;
  ralphStatus: RalphStatus;
  activity: Activity;
  stop: StopView | null;
  hold: Hold | null;
  problem: Problem | null;
  jobs: Pick<Job, 'step' | 'itemId'>[];
  /** What the agent last reported doing. */
  progress: string | null;
  position: Position | null;
  isLooping: boolean;
  isPausing: boolean;
  /** It was cancelled, and Resume would go on with its plan or its work. */
  canContinue: boolean;
  canRequestChanges: boolean;
  /** Its latest plan waits for approval, or was to be replaced by a run that has stopped. */
  canApprove: boolean;
  /** A loop.sh is building, and can be ended for the checks. */
  canCheckNow: boolean;
  /** The signoff of a PRD that it waits at. */
  signoff: Signoff | null;
  /** What an undo would take back. */
  undoes: 'rewind' | 'undo' | null;

  findings: string | null;
  planVersion: number | null;
  approvedVersion: number | null;
  planApprovedBy: Approval['by'] | null;
  /** As the builder has left it. */
  planText: string | null;
  hasDraftedPlan: boolean;
  critique: PlanCritique | null;
  /** The workflow's own items, or else those of the plan. */
  items: ItemSummary[];
  ownItems: Item[];
  splitItems: Item[];
  sourcePath: string | null;

  /** How many there have been. */
  iteration: number;
  /** The one whose work the branch has, which after a rewind is not the latest. */
  currentIteration: number;
  /** Those whose work a rewind has taken off the branch. */
  rewoundIterations: number[];
  /** Changes were asked for, so the work can be compared with what was reviewed then. */
  wasReviewed: boolean;
  usage: Usage;
  /** The caps in force. The budget is null where there is none. */
  limits: { iterations: LimitView; budget: LimitView | null };
  /** The caps that Retry has raised above their settings. */
  raisedLimits: { budget?: number; maxIterations?: number };

  /** The fallback agent, while it is at work. */
  standIn: AgentName | null;
  runUntil: RunUntil;
  /** It needs those that it waits for to be verified only, and not merged. */
  stacks: boolean;
  /** The tasks whose unmerged work its branch holds. */
  stackedOn: string[];
  workspace: Workspace | null;
  notices: Notice[];
  evidence: Evidence | null;
  verification: Verification;
  pullRequest: PullRequest | null;
  isFollowing: boolean;
  comments: ReviewComment[];
  /** For finished work that was to be merged unasked. */
  whyNotMerged: string | null;
  /** As the agent has worded it. */
  mergeMessage: string | null;
  isMerged: boolean;
}

export const isActive = (task: { activity: Activity }): boolean =>
  task.activity !== 'idle' && task.activity !== 'paused';

export const isVerified = (task: Pick<TaskView, 'verification'>): boolean => task.verification === 'verified';

/** Verified, and with no doubt: the green badge. */
export const isProven = (task: Pick<TaskView, 'verification' | 'evidence'>): boolean =>
  isVerified(task) && !task.evidence?.doubts.length;

export function badgeOf(verification: Verification, doubts = 0): string {
  if (verification !== 'verified') return 'Unverified';
  return doubts > 0 ? count(doubts, 'doubt') : 'Verified';
}

/** The warnings that are no doubts. */
export const otherWarnings = ({ warnings, doubts }: Pick<Evidence, 'warnings' | 'doubts'>): string[] =>
  warnings.filter((warning) => !doubts.some(({ summary }) => summary === warning));

/** The work was verified, or could have been, and running the checks again is all that it needs. */
export const isOutdated = (
  verification: Verification | undefined,
): verification is Exclude<Verification, 'verified' | 'unfinished' | 'no-checks'> =>
  verification !== undefined && !['verified', 'unfinished', 'no-checks'].includes(verification);

/** The cap on the task's whole cost. A PRD has none, since each of its items has its own. */
export const taskBudget = ({ workflow, limits }: Pick<TaskView, 'workflow' | 'limits'>): number | undefined =>
  workflow === 'prd' ? undefined : limits.budget?.cap;

export function stopLabel({ reason, isLifted, isHeldUp }: StopView): string {
  if (isHeldUp) return 'Held up';
  return isLifted ? 'Can go on now' : STOPS[reason].label;
}

/** A limit that can be raised has no stored words, since they depend on the limit as it stands. */
export const isLimitCause = (cause: StopCause): cause is LimitCause => !('message' in cause);

/** What the card says about one below it that is not verified just now. */
export const wordFromBelow = ({ notices }: Pick<TaskView, 'notices'>): string | undefined =>
  notices.find(({ kind }) => kind === 'below-stopped' || kind === 'below-at-work')?.message;

export const unsentComments = ({ comments }: TaskView): number => comments.filter(({ isSent }) => !isSent).length;

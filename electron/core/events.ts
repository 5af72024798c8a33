import type { MoveAnswer } from '@shared/contract';
import type { StoredFile } from '@shared/model/attachment';
import type { PipelineRun, Source } from '@shared/model/flow';
import type { ReviewComment } from '@shared/model/following';
import type { Item } from '@shared/model/item';
import type { Hold } from '@shared/model/job';
import type { Notice } from '@shared/model/notice';
import type { ProofResult } from '@shared/model/proof';
import type { Stack } from '@shared/model/stack';
import type { NoticeKind } from '@shared/notices';
import type { CommitRange, StopCause } from '@shared/model/phase';
import type { PlanFile } from '@shared/model/plan';
import type { SettingKey, Settings } from '@shared/model/settings';
import type { Usage } from '@shared/model/spending';
import type { Brief, Head, PullRequest } from '@shared/model/task';
import type { Step } from '@shared/steps';
import type { Column, MergeStrategy, RunUntil, Signoff, WorkflowName } from '@shared/words';
import type { Footing } from './dependencies';
import type { Results } from './results';

export interface Edit {
  brief?: Partial<Pick<Brief, 'title' | 'spec' | 'estimate' | 'priority' | 'after'>>;
  workflow?: WorkflowName | undefined;
  settings?: Partial<Settings> | undefined;
  /** Settings in which the task is to follow its project again. */
  unset?: SettingKey[] | undefined;
  attachments?: StoredFile[] | undefined;
  /** Attachments to remove, by name or by their place in the worktree. */
  detach?: string[] | undefined;
}

export interface Move {
  column: Column;
  /** Where the person saw the card. */
  from?: Column | undefined;
  order?: number | undefined;
  answer?: MoveAnswer | undefined;
}

export interface StartRequest {
  /** The time before which nothing runs. */
  at?: number | undefined;
  /** It becomes the task's own setting. */
  runUntil?: RunUntil | undefined;
  /** A card that was cancelled goes on from where it was. */
  continues?: boolean | undefined;
}

export interface MergeRequest {
  strategy?: MergeStrategy | undefined;
  message?: string | undefined;
  /** Even if the work is unverified. */
  confirmed?: boolean | undefined;
}

interface Attached {
  attachments?: StoredFile[] | undefined;
}

/** What a person asks for. It may be refused. */
export type Command =
  | ({ type: 'start' } & StartRequest)
  | {
      type:
        'cancel' | 'pause' | 'review-now' | 'check-now' | 'verify' | 'delete' | 'restore' | 'take-over' | 'hand-back';
    }
  | ({ type: 'edit' } & Edit)
  | { type: 'approve'; version?: number }
  | ({ type: 'replan'; feedback?: string } & Attached)
  | { type: 'edit-plan'; version: number; plan: Omit<PlanFile, 'path'> }
  | ({ type: 'resume'; answer?: string; signoff?: Signoff } & Attached)
  | ({ type: 'note'; text: string; itemId?: string | undefined } & Attached)
  /** `reviewed` is the tip of the branch. */
  | ({ type: 'request-changes'; text: string; reviewed?: string | undefined } & Attached)
  | ({ type: 'move' } & Move)
  | ({ type: 'merge' } & MergeRequest)
  | { type: 'pull-request' | 'update' }
  | { type: 'follow'; isOn: boolean }
  | { type: 'send-comment'; commentId: string }
  | { type: 'rewind'; target: string; iteration: number | null }
  | { type: 'redo'; itemId: string; feedback: string }
  | { type: 'accept'; itemId: string }
  | { type: 'set-status'; itemId: string; status: 'skipped' | 'complete' | 'pending' }
  | { type: 'set-verify'; itemId: string; command: string | null }
  | { type: 'set-approach'; itemId: string; text: string }
  | { type: 'set-parallel'; itemId: string; parallel: boolean }
  | { type: 'pipeline'; run: PipelineRun; isSolo: boolean };

/** What happened to one job. It is dropped if the task no longer lists the job. */
export type JobFact = { jobId: number } & (
  | { type: 'launched'; isFallback?: boolean | undefined }
  | { type: 'spawning' | 'plan-drafted' }
  | { type: 'stacked'; stack: Stack }
  | { type: 'restack-conflicted'; conflicts: string[] }
  | { type: 'plan-seen'; plan: PlanFile }
  | { type: 'agent-moved'; column: Column }
  | { type: 'agent-reported' | 'agent-asked'; text: string }
  | { type: 'job-ended'; result: Results[Step] }
  | { type: 'job-failed'; cause: StopCause }
);

/** What is asked only about a pull request that is followed. */
export interface PullRequestNews {
  /** On the commit that was last pushed. */
  ci: ProofResult;
  comments: Omit<ReviewComment, 'isSent'>[];
  isConflicting: boolean;
  isPushedByOthers: boolean;
}

/** What a watcher saw of a task at rest. It is dropped if the task has had a job since the one named here. */
export type Observation = { lastJobId: number } & (
  | { type: 'head-seen'; head: Head }
  /** `inBase` is set if the base holds all of the branch. */
  | { type: 'base-seen'; base: string; conflicts: string[]; inBase: (CommitRange & { isOwnMerge: boolean }) | null }
  /** `tip` is that of the local branch, and `into` the pull request's base, if that is known. */
  | {
      type: 'pull-request-seen';
      state: PullRequest['state'];
      tip: string | null;
      into: string | null;
      news?: PullRequestNews;
    }
);

/** An imported file as it is now, with the items and the description that it had and has. */
export interface SourceRead {
  source: Source;
  before: Item[];
  after: Item[];
  spec: { before: string; after: string };
}

/** What else happened to the task. */
export type Fact =
  | ({ type: 'source-read' } & SourceRead)
  /** A person has edited these, by the ids of their items. */
  | { type: 'approaches-read'; approaches: Map<string, string> }
  | { type: 'held'; hold: Hold }
  | { type: 'spent'; itemId: string | null; usage: Usage }
  | { type: 'worktree-made'; branch: string; base: string; worktree: string }
  | { type: 'worktree-removed' }
  | { type: 'conflicts-found'; conflicts: string[] }
  /** A merge went through although it had just been cancelled. */
  | { type: 'merged-late'; range: CommitRange }
  /** These of the project's settings have been set. */
  | { type: 'project-changed'; keys: SettingKey[] }
  | { type: 'base-renamed'; base: string }
  | { type: 'footing-seen'; footing: Footing }
  | { type: 'noticed'; notice: Notice }
  | { type: 'host-refused'; host: string }
  /** They have been read, or no longer hold. */
  | { type: 'notices-dropped'; kinds: NoticeKind[] }
  /** Its checkpoints and saved states are gone. */
  | { type: 'saved-freed' }
  | { type: 'interrupted' }
  /** The app has started again after a crash, which interrupted the task. */
  | { type: 'recovered' }
  | { type: 'stopped'; cause: StopCause };

export type TaskEvent = Command | JobFact | Observation | Fact;

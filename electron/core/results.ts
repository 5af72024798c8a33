import type { AgentName } from '@shared/agents';
import type { StoredFile } from '@shared/model/attachment';
import type { CommitRange, Denial } from '@shared/model/phase';
import type { PlanFile, Proposal } from '@shared/model/plan';
import type { ChecksProof, FurtherProof } from '@shared/model/proof';
import type { CommitError, RunFailure } from '@shared/model/run';
import type { Head, Problem } from '@shared/model/task';
import type { AgentStep } from '@shared/steps';
import type { Markers } from '../formats/markers';

/** What git shows of one run. */
export interface Work {
  startCommit: string;
  startTree: string;
  commit: string;
  tree: string;
  commitError: CommitError | null;
}

export interface AgentResult extends Markers {
  agent: AgentName;
  failure: RunFailure | null;
  claimed: boolean;
  denials: Denial[];
  work: Work;
  plan: PlanFile | null;
  /** The text of the result file, for steps that answer in JSON. */
  answer: string | null;
  /** How the agent would have the whole work merged. */
  mergeMessage: string | null;
  screenshots?: StoredFile[];
}

export interface CheckResult {
  proof: ChecksProof;
  /** Made only if nothing else stands between the work and being done. */
  further: FurtherProof[];
  /** The `proofSettings` that those were made under. */
  madeUnder: string;
  /** It is the work of the last proof, unchanged, on a new stack that has the same files. */
  isOnlyRestacked?: boolean;
  /** The commit differs from the merge base, plan and control files aside. */
  changed: boolean;
  /** Why part of the work is not in that commit. */
  commitError: CommitError | null;
}

/** The base holds the commits of `range`, or there is a reason why it does not. */
export type MergeResult = { range: CommitRange } | { problem: Problem; conflicts?: string[] };

export interface RewindResult {
  /** A checkpoint of the worktree as it was. */
  before: string;
  head: Head;
  plan: PlanFile | null;
  /** The version of the plan that the iteration was given. */
  builtFrom: Proposal | null;
  /** The items whose work is no longer on the branch. */
  undone: string[];
}

export interface TakeOverResult {
  /** What was committed meanwhile. */
  range: CommitRange;
  /** Part of the work could not be committed. */
  hasEdits: boolean;
  plan: PlanFile | null;
  /** The program failed, and so nobody has handed the task back. */
  failure: string | null;
}

/** What each step's job gives when it ends well. A job that cannot go on throws instead. */
export interface Results extends Record<AgentStep, AgentResult> {
  check: CheckResult;
  /** Work that cannot be combined with the rest is set aside. */
  'merge-item': { commit: string } | { whySetAside: string };
  /** Commits that later items build on have to stay. */
  'set-aside': { isPartlyLeft: true } | null;
  push: null;
  merge: MergeResult;
  'pull-request': { url: string; head: string; into: string };
  update: { conflicts: string[] };
  rewind: RewindResult;
  'take-over': TakeOverResult;
  'update-base': MergeResult;
  'clean-up': null;
}

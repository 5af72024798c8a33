import { Refusal } from '@shared/refusal';
import { DEFAULT_SETTINGS } from '@shared/settings';
import { STOPS } from '@shared/stops';
import { COLUMNS } from '@shared/words';
import { decide } from '../decide';
import { toLimit } from '../limits';
import { viewOf } from '../view';
import { flow, item, task } from './fixtures';

export function must(condition, what) {
  if (!condition) throw new Error(what);
}

/** A decision that changes its input, also one that then refuses, throws on a frozen task. */
function frozen(value) {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

/** The state table: for a task with no work in hand, the columns in which each status may be found. */
const AT_REST = {
  none: ['backlog'],
  awaitingapproval: ['plan-review'],
  completed: ['review', 'done'],
  failed: COLUMNS.slice(1, -1),
};

/**
 * One task and all that is around it. Every decision is made by the real deciders and scheduler. The world keeps its
 * own account of what the user has chosen, been promised and agreed to, and holds the task to that.
 */
export class World {
  now = 0;
  /** Jobs whose processes are alive, wanted or not. */
  live = [];
  limitedUntil = 0;
  /** The repository: the branch's tip, whether it has been edited by hand, and what the checks have passed on. */
  commit = 0;
  hasEdits = false;
  passedOn = new Set();
  /** The user's latest choice for each setting, wherever it was made. */
  chosen;
  /** Totals that a stop has said Retry would allow, and that Retry was then pressed for. */
  promised = { budget: new Map(), iterations: null, today: null };
  day = { setting: 0, spent: 0, grant: null };
  hasConsent = false;
  moves = 0;
  /** How often the history reached each state that a guarantee is about. */
  seen;

  constructor(workflow, settings, seen) {
    const isImported = workflow === 'prd' || workflow === 'tasks';
    const items = [item('a', { parallel: true }), item('b', { parallel: true }), item('c', { dependsOn: ['a'] })];
    this.task = frozen(task({ flow: flow(workflow, isImported ? { items } : {}) }));
    this.startsWithoutPlan = isImported || workflow === 'quick';
    this.project = { ...DEFAULT_SETTINGS, maxIterations: 6, checks: ['test'], ...settings };
    this.chosen = { ...this.project };
    this.respawns = 0;
    this.seen = seen;
    this.view = viewOf(this.task, this.context);
  }

  get context() {
    const { setting, spent, grant } = this.day;
    const dailyLimit = setting > 0 ? toLimit({ allowance: setting, setting }, spent, grant) : null;
    return { now: this.now, projectSettings: this.project, hasLoopScript: false, dailyLimit, subscriptions: [] };
  }

  /** The pipeline's own two settings count for it alone. */
  get wantsMerge() {
    return this.chosen.runUntil === 'merged' || (this.view.workflow === 'pipeline' && this.chosen.autoMerge);
  }

  get wantsAgentToApprove() {
    return this.chosen.runUntil !== 'plan' || (this.view.workflow === 'pipeline' && this.chosen.reviewMode === 'auto');
  }

  get jobIds() {
    return this.task.jobs.map(({ id }) => id).join();
  }

  get head() {
    return { commit: String(this.commit), hasEdits: this.hasEdits };
  }

  count(what) {
    this.seen[what] = (this.seen[what] ?? 0) + 1;
  }

  isProven = () => !this.hasEdits && this.passedOn.has(`${this.commit} ${this.chosen.checks}`);

  send(event) {
    const { context } = this;
    try {
      this.task = frozen(decide(this.task, event, context));
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
    this.view = viewOf(this.task, context);
    const { jobs, ralphStatus, activity, column, stop, limits } = this.view;
    must(
      jobs.length > 0 === ['running', 'queued', 'waiting'].includes(activity),
      'The activity does not match the jobs',
    );
    if (activity === 'idle') must(AT_REST[ralphStatus]?.includes(column), `${ralphStatus}, idle in ${column}`);
    if (activity === 'paused') must(STOPS[stop.reason].rest !== 'failed', 'Paused for a failure');
    if (ralphStatus === 'failed') must(stop?.message, 'Failed without saying why');
    const isExpected = [this.chosen.maxIterations, this.promised.iterations].includes(limits.iterations.cap);
    must(isExpected, 'The limit on iterations is neither the setting nor what Retry promised');
    return true;
  }

  /** After each action: Verified is never shown of work on which the checks in force have not passed. */
  checkVerified() {
    if (this.view.verification !== 'verified' || this.view.isMerged) return;
    must(this.isProven(), 'Verified without proof');
    const isLeft = ({ status, isSettledByPerson }) =>
      isSettledByPerson || !['complete', 'needs_human_review'].includes(status);
    // A fix goes with the item that it was for, which is named.
    for (const { id } of this.view.ownItems.filter((each) => isLeft(each) && (!each.fixOf || each.isSettledByPerson)))
      must(this.view.evidence.warnings.join().includes(`${id} (`), `Verified, and silent about item ${id}`);
    this.count('verified');
  }
}

import { isComplete, type Item } from '@shared/item';
import { STOPS } from '@shared/stops';
import { isActive, ownsItems, type PipelineRun, type Task } from '@shared/task';
import type { Signoff } from '@shared/words';
import { advance } from './advance';
import { requireNoErrand } from './errands';
import { workflowOf } from './workflows/registry';
import { isInFlight } from './stages/items';
import * as state from './state';
import { pausedByPerson, place, refuse, wake } from './state';
import type { Context, FoundPlan } from './types';

const STATUS_WORDS: Record<Task['ralphStatus'], string> = {
  none: 'has not been started',
  planning: 'is being planned',
  awaitingapproval: 'has a plan that waits for approval',
  building: 'is being built',
  completed: 'is complete',
  failed: 'has failed',
};

export function requireSpec(task: Task): void {
  if (task.spec.trim() === '' && !task.source) refuse('The task has no description. Write a spec first.');
}

/** Settles, as work begins, whether the repository's own loop does it. */
export const choosingLoop = (task: Task, context: Context): Task => ({
  ...task,
  ownLoop: context.hasOwnLoop && context.settings.ownLoop && workflowOf(task).acceptsOwnLoop === true,
});

export function start(before: Task, context: Context): Task {
  if (isActive(before)) refuse('The task is running already.');
  if (before.ralphStatus !== 'none' && before.ralphStatus !== 'failed') {
    refuse(`Start is not possible: the task ${STATUS_WORDS[before.ralphStatus]}.`);
  }
  requireSpec(before);
  const task = { ...choosingLoop(wake(before, context), context), pipeline: null };
  const { firstStage } = workflowOf(task);
  if (firstStage !== 'build')
    return place({ ...state.toPlanning(state.counted(task, { replans: 0 })), stage: firstStage });
  // An imported list that has not run here yet keeps the iterations that its state file records.
  return place(
    state.counted(state.consenting(task), { spent: task.counters.iteration === 0 ? task.counters.spent : 0 }),
  );
}

function requireGate(task: Task, action: string): void {
  if (task.ralphStatus !== 'awaitingapproval') {
    refuse(`${action} needs a plan that waits for approval, but the task ${STATUS_WORDS[task.ralphStatus]}.`);
  }
  requireNoErrand(task);
}

export function requireVersion(task: Task, version: number | undefined): void {
  if (version !== undefined && version !== task.plan?.version) {
    refuse(`The plan has changed: version ${task.plan?.version} has replaced version ${version}. Read it first.`);
  }
}

export function approve(task: Task, version: number | undefined, context: Context): Task {
  requireGate(task, 'Approving');
  requireVersion(task, version);
  return place(state.approved(wake(task, context)));
}

export function replan(task: Task, feedback: string | undefined, context: Context): Task {
  requireGate(task, 'Planning again');
  requireSpec(task);
  return place(state.toPlanning({ ...choosingLoop(wake(task, context), context), planFeedback: feedback ?? null }));
}

export function editPlan(task: Task, version: number, plan: Omit<FoundPlan, 'path'>, path: string): Task {
  requireGate(task, 'Editing the plan');
  requireVersion(task, version);
  if (plan.markdown.trim() === '') refuse('A plan cannot be empty.');
  return state.withNewPlan(task, { ...plan, path }, 'person');
}

export function reviewNow(task: Task): Task {
  if (!task.planDrafted) refuse('No plan has been written yet.');
  return { ...task, jobs: task.jobs.map((job) => ({ ...job, wrapUp: true })) };
}

export function cancel(task: Task): Task {
  if (task.landing) refuse('The task is merged, so there is nothing to cancel.');
  if (task.errand?.step === 'rewind' || task.errand?.step === 'update') requireNoErrand(task);
  return state.cancelled(task);
}

export function pause(task: Task): Task {
  if (!isActive(task)) refuse('The task is not running.');
  requireNoErrand(task);
  // A loop.sh has no iterations that the app could wait for.
  const canFinish = task.jobs.some(({ running }) => running) && !task.ownLoop;
  if (!canFinish) return pausedByPerson(state.dropJobs(task));
  return { ...task, pauseRequested: true, jobs: task.jobs.filter(({ running }) => running) };
}

export function resume(before: Task, options: { answer?: string; signoff?: Signoff }, context: Context): Task {
  if (before.pauseRequested) return { ...before, pauseRequested: false };
  if (isActive(before)) refuse('The task is running already.');
  const { stop } = before;
  if (!stop) refuse(`There is nothing to resume: the task ${STATUS_WORDS[before.ralphStatus]}.`);

  let task = wake(before, context);
  if (stop.reason === 'needs-input') {
    const answer = options.answer ?? (task.notes.length > 0 ? 'See the other notes.' : 'Use your own judgement.');
    task = state.withNote(task, `You asked: ${stop.message}\nThe answer: ${answer}`);
  } else if (options.answer) {
    task = state.withNote(task, options.answer);
  }
  if (options.signoff || (stop.reason === 'signoff' && context.settings.signoff !== 'full')) {
    task = { ...task, overrides: { ...task.overrides, signoff: options.signoff ?? 'full' } };
  }
  // Checks that fail again now go to the builder, where there is consent to build.
  if (task.claim === 'person' && task.consent) task = { ...task, claim: 'agent' };
  return place({ ...task, ownLoop: task.ownLoop && context.settings.ownLoop });
}

function reopened(task: Task, context: Context): Task {
  if (task.landing) refuse('The task is merged. Add a new one for further changes.');
  requireNoErrand(task);
  return isActive(task) ? task : place(state.toBuilding(wake(task, context)));
}

export function note(task: Task, text: string, context: Context): Task {
  // A loop that finished just before the note arrived opens again for it.
  return state.withNote(task.stage === 'finished' && task.consent ? reopened(task, context) : task, text);
}

export function requestChanges(task: Task, feedback: string, context: Context): Task {
  if (!task.workspace || (!task.consent && task.stage !== 'finished' && task.column !== 'review')) {
    refuse(`There is no work to change yet: the task ${STATUS_WORDS[task.ralphStatus]}.`);
  }
  return state.withNote(
    reopened({ ...task, consent: true }, context),
    `A review asks for these changes:\n\n${feedback}`,
  );
}

function requireItem(task: Task, id: string): Item {
  if (!ownsItems(task)) refuse('Only the items of a PRD, a task list or a split card can be changed.');
  return state.itemOf(task, id) ?? refuse(`The task has no item "${id}".`);
}

function dependantsOf(items: Item[], id: string): Set<string> {
  const found = new Set([id]);
  for (const current of found) {
    for (const item of items) if (item.dependsOn.includes(current)) found.add(item.id);
  }
  found.delete(id);
  return found;
}

/** Carries on after a change to an item, unless the task has not been started. */
function carryOn(task: Task, context: Context): Task {
  if (task.stage === 'check' || task.stage === 'review')
    return place(state.toBuilding(wake(state.dropJobs(task), context)));
  if (task.stage !== 'build' && task.stage !== 'finished') return task;
  // The stop is lifted first, so that items which are blocked stay so.
  return reopened({ ...task, stop: isActive(task) ? task.stop : null }, context);
}

export function redo(task: Task, id: string, feedback: string, context: Context): Task {
  const item = requireItem(task, id);
  if (isInFlight(item) && isActive(task)) refuse(`Item ${id} is being worked on. Send a note instead.`);
  const dependants = dependantsOf(task.items, id);
  const again: Partial<Item> = { status: 'redo', step: null, attempts: 0, commits: [], landedAt: null };
  const adapt = `Item ${id}, which this one builds on, was redone because: ${feedback}\n\nCheck this item against it, and adapt what no longer fits.`;
  const items = task.items.map((other): Item => {
    if (other === item) return { ...other, ...again, step: workflowOf(task).keepsNotes ? 'architect' : null, feedback };
    return dependants.has(other.id) && isComplete(other) ? { ...other, ...again, feedback: adapt } : other;
  });
  return carryOn({ ...task, items }, context);
}

export function accept(task: Task, id: string, context: Context): Task {
  if (requireItem(task, id).status !== 'needs_human_review') refuse(`Item ${id} is not waiting for a person's review.`);
  return carryOn(state.withItem(task, id, { status: 'complete' }), context);
}

export function setParallel(task: Task, id: string, parallel: boolean): Task {
  return state.withItem(task, requireItem(task, id).id, { parallel });
}

/** Runs the checks again on finished work that a person has changed since. */
export function verify(task: Task, context: Context): Task {
  if (task.column !== 'review' || isActive(task))
    refuse('The checks can be run again only on a card that waits in Review.');
  return place({ ...wake(task, context), stage: 'check', claim: 'person', verified: false });
}

/** Only Resume grants more money. A run for the whole team also leaves alone what a person or a limit has stopped. */
function staysStopped({ stop }: Task, isSolo: boolean): boolean {
  if (!stop) return false;
  const held = ['budget', 'daily-budget', ...(isSolo ? [] : ['paused', 'loop-off', 'max-iterations'])];
  return STOPS[stop.reason].rest === 'gate' || held.includes(stop.reason);
}

/** Drives a card as far as the given options allow, from wherever it stands. */
export function runPipeline(before: Task, run: PipelineRun, isSolo: boolean, context: Context): Task {
  if (before.workflow !== 'pipeline') refuse(`The task uses the ${before.workflow} workflow, not the pipeline.`);
  if (isActive(before)) return { ...before, pipeline: run };
  if (before.column === 'done' || staysStopped(before, isSolo)) return before;
  const woken = before.stage === 'idle' ? start(before, context) : place(wake(before, context));
  const next = advance({ ...woken, pipeline: run }, context);
  // Where none of the steps asked for applies, the card stays just as it was.
  return next.jobs.length > 0 ? next : before;
}

import type { Item } from '@shared/item';
import { Refusal } from '@shared/refusal';
import { isActive, ownsItems, requireWorkspace, type Errand, type Task } from '@shared/task';
import { bullets } from '@shared/text';
import { consenting, dropJobs, halt, markedDone, place, refuse, wake, withNote, withWorkingPlan } from './state';
import type { Context, JobResult } from './types';

export function requireNoErrand({ errand }: Task): void {
  if (errand) refuse(`The task is busy (${errand.step}). Try again when that has finished.`);
}

/** Ends whatever the task is doing and runs the errand in its place. */
export function beginErrand(task: Task, errand: Errand, context: Context): Task {
  requireNoErrand(task);
  if (task.landing) refuse('The task is merged already.');
  requireWorkspace(task);
  if (errand.step === 'update' && !task.consent && task.stage !== 'finished')
    refuse('Nothing has been built yet, so there is nothing to resolve.');
  const stopped = isActive(task) ? halt(dropJobs(task), 'paused', `Paused for the ${errand.step}.`) : task;
  const movesBranch = errand.step === 'rewind' || errand.step === 'update';
  return { ...stopped, verified: task.verified && !movesBranch, errand, problem: null, queuedAt: context.now };
}

export function requireVerified(task: Task, confirmed: boolean | undefined): void {
  if (task.verified || confirmed || !task.workspace || task.landing) return;
  throw new Refusal('This work is unverified: no checks have passed on it.', { question: { kind: 'unverified' } });
}

function rewound(task: Task, errand: Errand, result: Extract<JobResult, { kind: 'rewound' }>): Task {
  const iteration = errand.step === 'rewind' ? errand.iteration : null;
  const reopened = (item: Item): Item =>
    item.step !== null || (iteration !== null && result.undone.includes(item.id))
      ? {
          ...item,
          status: 'pending',
          step: null,
          isolated: false,
          attempts: 0,
          commits: [],
          landedAt: null,
          feedback: null,
        }
      : item;
  const ownItems = ((iteration === null && task.beforeRewind?.items) || task.items).map(reopened);
  const restored: Task = {
    ...task,
    items: ownsItems(task) ? ownItems : [],
    workingPlan: null,
    beforeRewind: { target: result.before, items: task.items },
    stage: 'build',
    stop: null,
    verified: false,
    evidence: null,
    feedback: null,
    seenTrees: task.seenTrees.slice(0, 1),
  };
  const message = iteration === null ? 'The rewind was undone.' : `Rewound to iteration ${iteration}.`;
  return halt(place(result.plan ? withWorkingPlan(restored, result.plan, true) : restored), 'paused', message);
}

function updated(before: Task, conflicts: string[], context: Context): Task {
  const task = { ...consenting(wake(before, context)), conflicts: [] };
  if (conflicts.length === 0) return { ...task, stage: 'check', claim: 'agent' };
  const note =
    `A merge of ${task.workspace?.base} into this branch is under way, and these files conflict:\n\n${bullets(conflicts)}\n\n` +
    'Resolve them so that the intent of both sides survives, and remove the conflict markers. Do not abort the merge.';
  return withNote(task, note);
}

export const merged = (task: Task, landing: Task['landing']): Task => ({ ...markedDone(task), landing, conflicts: [] });

export function errandEnded(before: Task, errand: Errand, result: JobResult, context: Context): Task {
  const task = { ...before, errand: null };
  switch (result.kind) {
    case 'halted':
      return { ...task, problem: result.stop.message };
    case 'merged':
      // Trouble with cleaning up is reported apart from the merge.
      return { ...merged(task, result.landing), problem: task.problem };
    case 'pull-request':
      return { ...task, pullRequest: { url: result.url, state: 'open', head: result.head } };
    case 'updated':
      return updated(task, result.conflicts, context);
    case 'rewound':
      return rewound(task, errand, result);
    default:
      return task;
  }
}

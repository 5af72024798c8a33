import type { MoveAnswer } from '@shared/contract';
import { Refusal, type Question } from '@shared/refusal';
import type { Task } from '@shared/task';
import type { Column } from '@shared/words';
import { cancel, choosingLoop, requireSpec, requireVersion } from './commands';
import { beginErrand, requireNoErrand, requireVerified } from './errands';
import { workflowOf } from './workflows/registry';
import {
  approved,
  cancelled,
  consenting,
  dropJobs,
  markedDone,
  place,
  refuse,
  toBuilding,
  toPlanning,
  wake,
} from './state';
import type { Context } from './types';

export interface Move {
  column: Column;
  order?: number;
  answer?: MoveAnswer;
}

function ask(question: Question, message: string): never {
  throw new Refusal(message, { question });
}

/** Ends the task's work so that other work can begin. An agent that was running is replaced by exactly one. */
function redirected(task: Task, context: Context): Task {
  return { ...wake(dropJobs(task), context), loop: task.activity === 'running' ? 'once' : 'on' };
}

function toBuildingColumn(before: Task, answer: MoveAnswer | undefined, context: Context): Task {
  requireSpec(before);
  const task = redirected(before, context);
  if (task.consent)
    return task.stage === 'idle' || task.stage === 'finished'
      ? toBuilding(task)
      : { ...task, stage: 'build', verified: false };
  if (task.plan) {
    if (answer?.kind !== 'approve-plan') {
      ask({ kind: 'approve-plan', version: task.plan.version }, 'The plan has to be approved before it is built.');
    }
    requireVersion(task, answer.version);
    return approved(task);
  }
  if (answer?.kind !== 'build-without-plan' && workflowOf(task).firstStage !== 'build') {
    ask({ kind: 'build-without-plan' }, 'The task has no plan, so it would be built from its spec alone.');
  }
  return consenting(choosingLoop(task, context));
}

function toDone(task: Task, answer: MoveAnswer | undefined, context: Context): Task {
  if (answer?.kind !== 'finish')
    ask({ kind: 'finish' }, 'Say how to finish: merge, open a pull request, or just mark it done.');
  if (answer.how === 'mark') return markedDone(task);
  if (answer.how === 'pull-request') return beginErrand(task, { step: 'pull-request' }, context);
  requireVerified(task, answer.confirmed);
  const strategy = answer.strategy ?? context.settings.mergeStrategy;
  return beginErrand(task, { step: 'merge', strategy, message: answer.message ?? null }, context);
}

function toColumn(task: Task, { column, answer }: Move, context: Context): Task {
  switch (column) {
    case 'backlog':
      return cancel(task);
    case 'research': {
      requireSpec(task);
      const analyses = workflowOf(task).firstStage === 'analyse' && !task.plan && task.activity !== 'running';
      return place({ ...redirected(task, context), stage: analyses ? 'analyse' : 'research', verified: false });
    }
    case 'planning':
      requireSpec(task);
      return place(toPlanning(choosingLoop(redirected(task, context), context)));
    case 'plan-review':
      if (!task.plan) refuse('Plan Review needs a plan. Drop the card on Planning to make one.');
      return place({ ...cancelled(task), stage: 'gate', consent: false, approvedVersion: null });
    case 'building':
      return place(toBuildingColumn(task, answer, context));
    case 'review': {
      const stage = task.activity === 'running' ? 'review' : 'check';
      return place({ ...redirected(task, context), stage, claim: 'person', verified: false });
    }
    case 'done':
      return toDone(task, answer, context);
  }
}

/** A person's move, by drag or by command. Every question is asked before anything is ended. */
export function move(task: Task, request: Move, context: Context): Task {
  if (request.column === task.column) return { ...task, order: request.order ?? task.order };
  if (request.column !== 'backlog') requireNoErrand(task);
  if (task.landing) refuse('The task is merged, so it stays in Done. Add a new one for further changes.');
  const moved = toColumn(task, request, context);
  return { ...moved, order: request.order ?? task.order };
}

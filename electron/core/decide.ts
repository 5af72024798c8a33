import type { Stop } from '@shared/stops';
import { ownsItems, type Errand, type Hold, type Job, type PipelineRun, type Task, type Usage } from '@shared/task';
import { PLAN_FILE, type Column, type Signoff } from '@shared/words';
import { advance, settle } from './advance';
import * as commands from './commands';
import { beginErrand, merged, requireVerified } from './errands';
import * as facts from './facts';
import { move, type Move } from './moves';
import { dropJobs, refuse } from './state';
import type { Context, FoundPlan, JobResult } from './types';

type Editable = 'title' | 'spec' | 'workflow' | 'estimate' | 'priority' | 'after' | 'overrides';

/** What a person asks for. It may be refused. */
export type Command =
  | { type: 'start' | 'cancel' | 'pause' | 'review-now' | 'verify' | 'delete' | 'restore' }
  | { type: 'edit'; fields: Partial<Pick<Task, Editable>> }
  | { type: 'approve'; version?: number }
  | { type: 'replan'; feedback?: string }
  | { type: 'edit-plan'; version: number; plan: Omit<FoundPlan, 'path'> }
  | { type: 'resume'; answer?: string; signoff?: Signoff }
  | { type: 'note' | 'request-changes'; text: string }
  | ({ type: 'move' } & Move)
  | { type: 'errand'; errand: Errand; confirmed?: boolean }
  | { type: 'redo'; itemId: string; feedback: string }
  | { type: 'accept'; itemId: string }
  | { type: 'set-parallel'; itemId: string; parallel: boolean }
  | { type: 'pipeline'; run: PipelineRun; isSolo: boolean };

/** What happened to one job. It is dropped if the job has been superseded. */
export type JobFact = { jobId: number } & (
  | { type: 'launched' | 'spawning' | 'plan-drafted' }
  | { type: 'agent-moved'; column: Column }
  | { type: 'agent-reported' | 'agent-asked'; text: string }
  | { type: 'job-ended'; result: JobResult }
);

/** What happened to the task. */
export type Fact =
  | { type: 'held'; hold: Hold | null }
  | { type: 'spent'; itemId: string | null; usage: Usage }
  | {
      type: 'observed';
      fields: Partial<Pick<Task, 'workspace' | 'conflicts' | 'pullRequest' | 'problem' | 'verified'>>;
    }
  | { type: 'landed'; landing: Task['landing'] }
  | { type: 'interrupted' }
  | { type: 'stopped'; stop: Stop };

export type TaskEvent = Command | JobFact | Fact;

function onJobFact(task: Task, job: Job, event: JobFact, context: Context): Task {
  switch (event.type) {
    case 'launched':
      return { ...facts.withJobChanged(task, job.id, { running: true }), hold: null };
    case 'spawning':
      return facts.spawning(task, job);
    case 'plan-drafted':
      return { ...task, planDrafted: true };
    case 'agent-moved':
      return facts.withJobChanged(task, job.id, { requestedColumn: event.column });
    case 'agent-asked':
      return facts.withJobChanged(task, job.id, { question: event.text });
    case 'agent-reported':
      return { ...task, progress: event.text };
    case 'job-ended':
      return proceed(facts.jobEnded(task, job, event.result, context), context);
  }
}

/** Advances a task, unless its stage is still waiting for the one job that it runs at a time. */
function proceed(task: Task, context: Context): Task {
  const isBusy = task.jobs.some(({ itemId }) => itemId === null);
  return isBusy && !task.stop ? task : advance(task, context);
}

function edit(task: Task, fields: Partial<Pick<Task, Editable>>): Task {
  const changesWorkflow = fields.workflow !== undefined && fields.workflow !== task.workflow;
  if (changesWorkflow && (task.stage !== 'idle' || ownsItems(task))) {
    refuse('The workflow can be changed only in Backlog, and not for an imported or split card.');
  }
  return { ...task, ...fields };
}

function onEvent(task: Task, event: Command | Fact, context: Context): Task {
  const go = (next: Task): Task => proceed(next, context);
  switch (event.type) {
    case 'start':
      return go(commands.start(task, context));
    case 'approve':
      return go(commands.approve(task, event.version, context));
    case 'replan':
      return go(commands.replan(task, event.feedback, context));
    case 'resume':
      return go(commands.resume(task, event, context));
    case 'note': {
      const noted = commands.note(task, event.text, context);
      return noted.stage === task.stage ? noted : go(noted);
    }
    case 'request-changes':
      return go(commands.requestChanges(task, event.text, context));
    case 'redo':
      return go(commands.redo(task, event.itemId, event.feedback, context));
    case 'accept':
      return go(commands.accept(task, event.itemId, context));
    case 'move':
      return event.column === task.column ? move(task, event, context) : go(move(task, event, context));
    case 'errand':
      if (event.errand.step === 'merge') requireVerified(task, event.confirmed);
      return go(beginErrand(task, event.errand, context));
    case 'pipeline':
      return commands.runPipeline(task, event.run, event.isSolo, context);
    case 'verify':
      return go(commands.verify(task, context));
    case 'edit':
      return edit(task, event.fields);
    case 'edit-plan':
      return commands.editPlan(task, event.version, event.plan, task.workingPlan?.path ?? PLAN_FILE);
    case 'review-now':
      return commands.reviewNow(task);
    case 'set-parallel':
      return commands.setParallel(task, event.itemId, event.parallel);
    case 'cancel':
      return commands.cancel(task);
    case 'pause':
      return commands.pause(task);
    case 'delete':
      return { ...(task.jobs.length > 0 ? commands.cancel(task) : task), deletedAt: context.now };
    case 'restore':
      return { ...task, deletedAt: null };
    case 'held':
      return facts.isSameHold(task.hold, event.hold) || task.jobs.length === 0 ? task : { ...task, hold: event.hold };
    case 'spent':
      return facts.spent(task, event.itemId, event.usage);
    case 'observed':
      return { ...task, ...event.fields };
    case 'landed':
      return task.jobs.length > 0 ? task : merged(task, event.landing);
    case 'interrupted':
      return facts.interrupted(task);
    case 'stopped':
      return task.jobs.length > 0 ? { ...dropJobs(task), stop: event.stop } : task;
  }
}

/** The one way in which a task changes. Returns the same object if nothing did, and throws a `Refusal` for a no. */
export function decide(task: Task, event: TaskEvent, context: Context): Task {
  let next = task;
  if ('jobId' in event) {
    const job = task.jobs.find(({ id }) => id === event.jobId);
    if (job) next = onJobFact(task, job, event, context);
  } else {
    next = onEvent(task, event, context);
  }
  return next === task ? task : settle(next, task, context.now);
}

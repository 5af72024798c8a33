import { isSettled } from '@shared/item';
import type { AgentJob, Hold } from '@shared/model/job';
import type { Phase, StopCause } from '@shared/model/phase';
import type { Task } from '@shared/model/task';
import { appStep, isIteration, isUpkeep } from '@shared/steps';
import { isLimitCause } from '@shared/task-view';
import type { Signoff } from '@shared/words';
import { withOwnGoal } from '../choices';
import type { StartRequest } from '../events';
import { dropJobs, isAgentJob, operationOf, requireNoOperation, takeOverJobOf, withJobChanged } from '../jobs';
import { limitsInTheWay, withLimitRaised } from '../limits';
import { withoutNotices } from '../notices';
import { withStopLifted } from '../lift-stop';
import { runsWholeLoop, settingsOf } from '../settings';
import { hasJobs, statusInWords, statusOf } from '../status';
import { isMerged, ownItems, refuse, sourceOf, update, withSignedOff } from '../task';
import { cancelled, enter, pausedByPerson, toBuilding, toPlanning, withConsent, withNote } from '../transitions';
import type { Context } from '../types';
import { workflowOf } from '../workflows/registry';

export function requireSpec(task: Task): void {
  if (task.brief.spec.trim() === '' && !sourceOf(task)) refuse('The task has no description. Write a spec first.');
}

export function requireWork(task: Task): void {
  if (sourceOf(task) && !task.workspace && ownItems(task).every(isSettled))
    refuse(`Nothing to do: no item of ${sourceOf(task)?.path} is open.`);
}

function requireIdle(task: Task): void {
  if (takeOverJobOf(task)) requireNoOperation(task);
  if (hasJobs(task)) refuse('The task is running already.');
}

/** Settles, as work begins, whether the repository's own loop does it. */
export function choosingLoop(task: Task, context: Context): Task {
  if (!('usesLoopScript' in task.flow)) return task;
  const usesLoopScript = context.hasLoopScript && settingsOf(task, context).ownLoop;
  return { ...task, flow: { ...task.flow, usesLoopScript } };
}

/** Begins at the workflow's first phase, even if the task has been further before. */
export function start(before: Task, context: Context): Task {
  requireIdle(before);
  if (!['none', 'failed'].includes(statusOf(before)))
    refuse(`Start is not possible: the task ${statusInWords(before)}.`);
  requireSpec(before);
  requireWork(before);
  const { firstPhase, started } = workflowOf(before);
  const ready = update(choosingLoop(withStopLifted(before, context), context), { plan: { replans: 0 } });
  const task = started?.(ready) ?? ready;
  if (firstPhase !== 'build') return enter(toPlanning(task), { name: firstPhase });
  // An imported list that has not run here yet keeps the iterations that its state file records.
  const iterations = task.loop.iteration === 0 ? task.spending.iterations : 0;
  return update(toBuilding(withConsent(task)), { spending: { iterations } });
}

/** Start, now or at a time. For a task that waits for its time, it only sets another. */
export function startAsAsked(given: Task, { at, runUntil, continues }: StartRequest, context: Context): Task {
  const before = runUntil
    ? withOwnGoal(update(given, { brief: { settings: { ...given.brief.settings, runUntil } } }))
    : given;
  const isScheduled = before.queue.hold?.kind === 'scheduled';
  const goesOn = continues && phaseToContinue(before);
  const task = isScheduled ? before : goesOn ? resume(before, {}, context) : start(before, context);
  const startAt = at !== undefined && at > context.now ? at : undefined;
  const hold: Hold | null = startAt ? { kind: 'scheduled', until: startAt } : null;
  return update(task, { queue: { startAt, hold, since: context.now } });
}

export function cancel(task: Task): Task {
  if (isMerged(task)) refuse('The task is merged, so there is nothing to cancel.');
  if (appStep(operationOf(task)?.step)?.isUncancellable) requireNoOperation(task);
  return cancelled(task);
}

export function trash(task: Task, context: Context): Task {
  const isAtWork = hasJobs(task) && !isUpkeep(operationOf(task)?.step);
  return { ...(isAtWork ? cancel(task) : dropJobs(task)), deletedAt: context.now };
}

export function pause(task: Task, context: Context): Task {
  if (!hasJobs(task)) refuse('The task is not running.');
  requireNoOperation(task);
  const jobs = task.jobs.filter(({ running }) => running);
  const settings = settingsOf(task, context);
  const canFinish = jobs.length > 0 && !jobs.some((job) => isAgentJob(job) && runsWholeLoop(task, job.step, settings));
  return canFinish ? update(task, { jobs, loop: { isPausing: true } }) : pausedByPerson(dropJobs(task));
}

/** The job of a loop.sh that is building. Most go on until they are ended. */
export const runningLoopOf = (task: Task, context: Context): AgentJob | undefined =>
  task.jobs
    .filter(isAgentJob)
    .find(
      ({ step, iteration }) =>
        iteration !== null && isIteration(step) && runsWholeLoop(task, step, settingsOf(task, context)),
    );

export function checkNow(task: Task, context: Context): Task {
  const job = runningLoopOf(task, context) ?? refuse('Only a loop.sh that is building can be ended for the checks.');
  return withJobChanged(task, job.id, { wrapUp: true });
}

/** The phase in which a cancelled task goes on. Null if it has nothing to go on with. */
function phaseToContinue({ phase, plan }: Task): Phase | null {
  if (phase.name !== 'idle' || phase.resumeAt === null) return null;
  if (phase.resumeAt !== 'check') return { name: phase.resumeAt };
  return { name: 'check', claim: plan.approval ? 'agent' : 'person' };
}

function withAnswer(task: Task, cause: StopCause | undefined, answer: string | undefined): Task {
  if (cause?.reason !== 'needs-input') return answer ? withNote(task, answer) : task;
  const fallback = task.inbox.notes.length > 0 ? 'See the other notes.' : 'Use your own judgement.';
  return withNote(task, `You asked: ${cause.message}\nThe answer: ${answer ?? fallback}`);
}

/** Resuming gives the signoff that a PRD waits at. Naming another sets it, and has the task stop there. */
function withSignoff(task: Task, cause: StopCause | undefined, next: Signoff | undefined): Task {
  if (next)
    return withSignedOff(update(task, { brief: { settings: { ...task.brief.settings, signoff: next } } }), null);
  const given = cause && !isLimitCause(cause) ? cause.signoff : undefined;
  return given ? withSignedOff(task, given) : task;
}

/** Carries on from a stop, or from where a cancelled task was. */
export function resume(before: Task, options: { answer?: string; signoff?: Signoff }, context: Context): Task {
  if (before.loop.isPausing) return update(before, { loop: { isPausing: false } });
  requireIdle(before);
  const hasNewItems = before.phase.name === 'finished' && !ownItems(before).every(isSettled);
  if (hasNewItems) return toBuilding(withAnswer(withStopLifted(before, context), undefined, options.answer));
  const phase = phaseToContinue(before) ?? (before.stop && before.phase);
  if (!phase) refuse(`There is nothing to resume: the task ${statusInWords(before)}.`);

  const cause = before.stop?.cause;
  // Checking again would find no work again.
  if (cause?.reason === 'no-change' && !before.plan.approval) return start(before, context);
  const lifted = withStopLifted(limitsInTheWay(before, context).reduce(withLimitRaised, before), context);
  const task = withSignoff(withAnswer(lifted, cause, options.answer), cause, options.signoff);
  // Checks that fail again now go to the builder, where a build has been approved.
  const goesToBuilder = phase.name === 'check' && phase.claim === 'person' && task.plan.approval;
  if (goesToBuilder) return enter(task, { name: 'check', claim: 'agent' });
  // The work may have been edited during the stop, and a reviewer is given the proofs of what it reads.
  return enter(task, phase.name === 'opinion' ? { name: 'check', claim: phase.claim } : phase);
}

/** What was said of its worktree no longer holds, since that is made again. */
export function restore(task: Task): Task {
  if (isMerged(task)) return { ...task, deletedAt: null };
  const { problem } = task.delivery;
  const delivery = { problem: problem?.kind === 'error' ? null : problem };
  return update(withoutNotices(task, 'too-large', 'saved'), { deletedAt: null, delivery });
}

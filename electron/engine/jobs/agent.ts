import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isComplete, isDocument, type Item } from '@shared/item';
import type { Run } from '@shared/run';
import type { Job, Task } from '@shared/task';
import { clip, clipStart, oneLine } from '@shared/text';
import { CONTROL_FOLDER, isIteration, type AgentStep } from '@shared/words';
import { commitAndTree } from '../../git/refs';
import { overlookingEnv } from '../../git/hidden';
import type { Worktree } from '../../git/worktree';
import { userEnvironment } from '../../runners/environment';
import { put, readText } from '../../support/files';
import { itemOf } from '../../core/state';
import type { FoundPlan, JobResult } from '../../core/types';
import { checkpoint, requireIntact } from '../../workspace/checkpoint';
import { findPlan, writeControlFiles } from '../../workspace/control-files';
import { deliverablePath, notesFolder, writeNote } from '../../agents/item-notes';
import { composePrompt } from '../../agents/prompt';
import { recorded, recordUsage } from '../../runs/process';
import { Superseded, type JobContext } from '../../state/services';
import { readyWorktree } from '../../workspace/setup';
import { releaseLane } from '../../workspace/worktrees';
import { agentPerformer, loopPerformer, type Performance } from './performers';

const COMMITTING_STEPS: AgentStep[] = ['build', 'implement', 'architect', 'verify'];
const RESULT_FILE = `${CONTROL_FOLDER}/result.json`;

/** Names the commit after the item that was finished, where there is one. */
function commitMessage(task: Task, job: Job, item: Item | undefined, plan: FoundPlan | null): string {
  const done = new Set(task.items.filter(isComplete).map(({ title }) => title));
  const ticked = plan?.items.find((each) => isComplete(each) && !done.has(each.title));
  const subject = item
    ? `${job.step === 'architect' ? 'Approach: ' : ''}${item.title}`
    : (ticked?.title ?? `${task.title} (iteration ${job.iteration})`);
  return clip(oneLine(subject), 72);
}

/** Keeps an architect's words: as the item's approach, or as its document if the agent wrote no file. */
async function saveArchitecture(task: Task, item: Item, worktree: Worktree, body: string): Promise<void> {
  const folder = notesFolder(task, item);
  if (!folder || body === '') return;
  if (!isDocument(item)) return writeNote(worktree.path, folder, 'approach.md', body);
  const path = join(worktree.path, deliverablePath(task, item));
  const present = await readText(path);
  if (present === null || present.trim() === item.approach?.trim()) await put(path, `${body}\n`);
}

/** Judged against the column at spawn, so it holds however late the process's death is noticed. */
async function whoMoved({ tasks, task, job, signal }: JobContext, run: Run): Promise<Pick<Run, 'movedTo' | 'movedBy'>> {
  const [column, movedBy] =
    signal.reason instanceof Superseded
      ? [signal.reason.column, 'person' as const]
      : [(await tasks.get(task.id)).jobs.find(({ id }) => id === job.id)?.requestedColumn, 'agent' as const];
  return column && column !== run.spawnedColumn ? { movedTo: column, movedBy } : { movedTo: null, movedBy: null };
}

async function conclude(
  context: JobContext,
  worktree: Worktree,
  run: Run,
  performed: Performance,
  start: { commit: string; tree: string },
): Promise<JobResult> {
  const { task, job, signal } = context;
  const { failure, usage, markers } = performed;
  const item = itemOf(task, job.itemId);
  const outcome = !failure
    ? 'succeeded'
    : failure.kind === 'usage-limit' || failure.kind === 'transient'
      ? 'limited'
      : 'failed';
  Object.assign(run, await whoMoved(context, run), {
    outcome,
    summary: clipStart(failure?.message ?? markers.body, 1500) || null,
  });
  await recordUsage(context, run, usage);
  requireIntact(context, worktree);

  const isPlanning = job.step === 'plan';
  const planOrError =
    isPlanning || isIteration(job.step)
      ? await findPlan(task, worktree, isPlanning).catch((error: Error) => error)
      : null;
  const plan = planOrError instanceof Error ? null : planOrError;
  if (item && job.step === 'architect' && !failure) await saveArchitecture(task, item, worktree, markers.body);
  const commits = COMMITTING_STEPS.some((step) => step === job.step) && !signal.aborted;
  const { snapshot, ...work } = await checkpoint(context, worktree, {
    runId: run.id,
    startCommit: start.commit,
    message: commits ? commitMessage(task, job, item, plan) : null,
    planPath: plan?.path ?? task.workingPlan?.path,
    signal,
  });
  const items = (!item && plan?.items) || task.items;
  Object.assign(run, { checkpoint: snapshot, itemsDone: items.filter(isComplete).length, itemsTotal: items.length });
  if (planOrError instanceof Error) throw planOrError;

  const answer =
    job.step === 'triage' || job.step === 'split'
      ? await readText(join(worktree.path, RESULT_FILE)).catch(() => '?')
      : null;
  if (job.isolated && job.step === 'research' && item) await releaseLane(context, item.id);
  const { claimed, denials } = performed;
  return {
    kind: 'agent',
    ...markers,
    failure,
    claimed,
    denials,
    plan,
    answer,
    work: { ...work, startCommit: start.commit, startTree: start.tree },
  };
}

/** One fresh agent, or one run of the repository's own loop, from a ready worktree to a checkpoint. */
export async function agentJob(context: JobContext, step: AgentStep): Promise<JobResult> {
  const usesLoop = context.task.ownLoop && (step === 'plan' || step === 'build');
  const [performer, ready] = await Promise.allSettled([
    (usesLoop ? loopPerformer : agentPerformer)(context, step),
    readyWorktree(context),
  ]);
  if (ready.status === 'rejected') throw ready.reason;
  if (performer.status === 'rejected') throw performer.reason;
  const worktree = ready.value;
  await performer.value.prepare?.(worktree);

  const before = await context.tasks.get(context.task.id);
  const [start] = await Promise.all([
    commitAndTree(worktree.path),
    writeControlFiles(before, worktree, step === 'plan'),
    rm(join(worktree.path, RESULT_FILE), { force: true }),
  ]);
  const task = await context.tasks.dispatch(before.id, { type: 'spawning', jobId: context.job.id });
  context.signal.throwIfAborted();
  const job = task.jobs.find(({ id }) => id === context.job.id) ?? context.job;
  const current = { ...context, task, job };
  const notes = task.notes.filter(({ carriedBy }) => carriedBy === job.id).map(({ text }) => text);

  const fields = {
    step,
    iteration: job.iteration,
    startCommit: start.commit,
    ...performer.value.record,
  };
  return recorded(current, fields, async (run) => {
    const prompt = context.home.runFile(run, 'prompt.md');
    if (!usesLoop)
      await writeFile(
        prompt,
        await composePrompt(current, { step, item: itemOf(task, job.itemId), notes, folder: worktree.path }),
      );
    const env = {
      ...overlookingEnv(worktree, await userEnvironment()),
      RALPHBOARD_STEP: step,
      RALPHBOARD_ITERATION: String(job.iteration),
      ...(job.itemId !== null && { RALPHBOARD_ITEM_ID: job.itemId }),
      ...((step === 'triage' || step === 'split') && { RALPHBOARD_RESULT_FILE: join(worktree.path, RESULT_FILE) }),
      GIT_PAGER: 'cat',
    };
    const performed = await performer.value.perform(current, { run, worktree, env, prompt, notes });
    return conclude(current, worktree, run, performed, start);
  });
}

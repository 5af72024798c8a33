import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isComplete, progressOf } from '@shared/item';
import type { PlanFile } from '@shared/model/plan';
import type { Run, RunFailure } from '@shared/model/run';
import type { Task } from '@shared/model/task';
import { ifRefused } from '@shared/refusal';
import { isIteration, STEPS, type AgentStep } from '@shared/steps';
import { clip, clipStart, oneLine } from '@shared/text';
import { RESULT_FILE } from '@shared/words';
import { approachPaths, saveApproach } from '../../agents/item-notes';
import { isAgentJob } from '../../core/jobs';
import type { AgentResult } from '../../core/results';
import { agentOfJob } from '../../core/settings';
import { itemOf, itemsOf, requireItem } from '../../core/task';
import { hiddenFilesEnv } from '../../git/hidden';
import { commitAndTree } from '../../git/refs';
import type { Worktree } from '../../git/worktree';
import { userEnvironment, type Env } from '../../runners/environment';
import { runAgent } from '../../runs/agent';
import { chooseAgent, type ChosenAgent } from '../../runs/agent-choice';
import type { AgentRequest } from '../../runs/agent-launch';
import type { AgentOutcome } from '../../runs/agent-outcome';
import { recorded } from '../../runs/record';
import { runnerOf, Superseded, supervisionOf, taskContext, type JobContext } from '../../state/services';
import { readText } from '../../support/files';
import { watchingBase } from '../../runs/base-writes';
import { watchLoopsPlan } from '../../watchers/loop-plan';
import { lookAtSource } from '../../watchers/source';
import { lookAtUpstream } from '../../watchers/upstream';
import { collectScreenshots, makeScreenshotFolder, placeAttachments } from '../../workspace/attachments';
import { groundRef } from '../../workspace/base';
import { checkpoint, requireIntact } from '../../workspace/checkpoint';
import { findPlan, writeControlFiles } from '../../workspace/control-files';
import {
  agentsCommitMessage,
  agentsMergeMessage,
  forgetCommitMessage,
  onlyCommitMessage,
} from '../../workspace/messages';
import { removeItemWorktree } from '../../workspace/remove';
import { isThrowaway, readyWorktree } from '../../workspace/setup';
import { leavingNoTrace } from '../../workspace/traces';

type AgentContext = JobContext<AgentStep>;

/** A run whose worktree is ready and whose agent is chosen. */
interface Prepared {
  worktree: Worktree;
  chosen: ChosenAgent;
  start: { commit: string; tree: string };
  onStart?: AgentRequest['onStart'];
}

/** The job's context with the task, its settings and the job as they are now. */
function updated(context: AgentContext, task: Task): AgentContext {
  context.signal.throwIfAborted();
  const job = task.jobs.filter(isAgentJob).find(({ id }) => id === context.job.id) ?? context.job;
  return { ...context, ...taskContext(context, task), signal: context.signal, job };
}

/** Names the commit after the item that was finished, where there is one. */
function commitMessage({ task, job }: AgentContext, plan: PlanFile | null): string {
  const item = itemOf(task, job.itemId);
  const done = new Set(itemsOf(task).flatMap((each) => (isComplete(each) ? [each.title] : [])));
  const ticked = plan?.items.find((each) => isComplete(each) && !done.has(each.title));
  const subject = (item ?? ticked)?.title ?? `${task.brief.title} (iteration ${job.iteration})`;
  return clip(oneLine(STEPS[job.step].output === 'approach' ? `Approach: ${subject}` : subject), 72);
}

/** Judged against the column at spawn, so it holds however late the process's death is noticed. */
async function whoMoved(
  { tasks, task, job, signal }: AgentContext,
  run: Run,
): Promise<Pick<Run, 'movedTo' | 'movedBy'>> {
  const byPerson = signal.reason instanceof Superseded ? signal.reason.column : null;
  const listed = (await tasks.get(task.id)).jobs.filter(isAgentJob).find(({ id }) => id === job.id);
  const column = byPerson ?? listed?.requestedColumn;
  if (!column || column === run.spawnedColumn) return { movedTo: null, movedBy: null };
  return { movedTo: column, movedBy: byPerson ? 'person' : 'agent' };
}

function outcomeOf(failure: RunFailure | null): Run['outcome'] {
  if (!failure) return 'succeeded';
  return failure.kind === 'usage-limit' || failure.kind === 'transient' ? 'limited' : 'failed';
}

async function environmentFor({ job }: AgentContext, worktree: Worktree): Promise<Env> {
  return {
    ...hiddenFilesEnv(worktree, await userEnvironment()),
    RALPHBOARD_STEP: job.step,
    RALPHBOARD_ITERATION: String(job.iteration),
    ...(job.itemId !== null && { RALPHBOARD_ITEM_ID: job.itemId }),
    ...(STEPS[job.step].output === 'answer' && { RALPHBOARD_RESULT_FILE: join(worktree.path, RESULT_FILE) }),
    GIT_PAGER: 'cat',
  };
}

/** Runs the agent, and notes how it went. */
async function perform(
  context: AgentContext,
  { worktree, chosen, onStart }: Prepared,
  run: Run,
): Promise<AgentOutcome> {
  const { task, job } = context;
  const notes = task.inbox.notes
    .filter(({ carriedBy }) => carriedBy === job.id)
    .map(({ text, itemId }) => (itemId && job.itemId === null ? `About item ${itemId}: ${text}` : text));
  const env = await environmentFor(context, worktree);
  const unwatch = chosen.agent.runsWholeLoop ? watchLoopsPlan(context, worktree) : undefined;
  const outcome = await watchingBase(context, worktree, (tracing) =>
    runAgent(context, chosen, { run, worktree, notes, onStart, env: { ...env, ...tracing } }),
  ).finally(unwatch);

  const { failure, markers } = outcome;
  // An agent that the app has ended would seem to have crashed.
  const summary = context.signal.aborted ? null : clipStart(failure?.message ?? markers.body, 1500) || null;
  Object.assign(run, await whoMoved(context, run), { outcome: outcomeOf(failure), summary });
  requireIntact(context, worktree);
  return outcome;
}

/** The same for a step that only reads. */
async function performReading(context: AgentContext, prepared: Prepared, run: Run): Promise<AgentOutcome> {
  const { task, job } = context;
  const { output } = STEPS[job.step];
  const item = output === 'approach' ? requireItem(task, job.itemId) : null;
  const options = {
    start: prepared.start,
    planPath: output === 'plan' ? undefined : task.plan.working?.path,
    kept: item ? approachPaths(task, item) : [],
  };
  const { result, takenBack } = await leavingNoTrace(context, prepared.worktree, options, () =>
    perform(context, prepared, run),
  );
  if (takenBack) run.summary = [run.summary, takenBack].filter(Boolean).join('\n\n');
  if (item && !result.failure) await saveApproach(task, item, prepared.worktree.path, result.markers.body);
  return result;
}

/** Reads what the run has left in the worktree, and saves that. */
async function conclude(
  context: AgentContext,
  prepared: Prepared,
  run: Run,
  outcome: AgentOutcome,
): Promise<AgentResult> {
  const { task, job } = context;
  const { worktree, start } = prepared;
  const { access, output } = STEPS[job.step];
  // A plan that cannot be read stops the task, but only once the work is saved.
  const finding = access === 'write' || output === 'plan' ? findPlan(task, worktree, output === 'plan') : null;
  const [found] = await Promise.allSettled([finding]);
  const plan = found.status === 'fulfilled' ? found.value : null;
  const ownWords = commitMessage(context, plan);
  const commits = access === 'write' || output === 'approach';
  const { snapshot, ...work } = await checkpoint(context, worktree, {
    runId: run.id,
    startCommit: start.commit,
    message: commits ? ((await agentsCommitMessage(worktree)) ?? ownWords) : null,
    planPath: plan?.path ?? task.plan.working?.path,
  });
  const items = (job.itemId === null && plan?.items) || itemsOf(task);
  const [itemsDone, itemsTotal] = progressOf(items);
  Object.assign(run, { checkpoint: snapshot, itemsDone, itemsTotal });
  if (found.status === 'rejected') throw found.reason;

  // A file that is no text at all is still an answer, and a bad one.
  const answer = output === 'answer' ? await readText(join(worktree.path, RESULT_FILE)).catch(ifRefused('?')) : null;
  const mayBeOnlyCommit = outcome.claimed && job.itemId === null && work.commit !== start.commit;
  const mergeMessage =
    (await agentsMergeMessage(worktree)) ??
    (mayBeOnlyCommit ? await onlyCommitMessage(worktree, groundRef(context), ownWords) : null);
  if (isThrowaway(job) && job.itemId !== null) await removeItemWorktree(context, job.itemId);
  const screenshots = isIteration(job.step) ? await collectScreenshots(context, worktree) : [];
  const { markers, failure, claimed, denials } = outcome;
  return {
    ...{ ...markers, failure, claimed, denials, plan, answer, mergeMessage, screenshots },
    agent: prepared.chosen.name,
    work: { ...work, startCommit: start.commit, startTree: start.tree },
  };
}

async function prepare(given: AgentContext): Promise<Prepared> {
  const { tasks, accounts, task, job, settings } = given;
  // Asking for the login takes a while, so it begins now. `chooseAgent` gets the answer, or the failure.
  const login = Promise.allSettled([accounts.checkLogin(agentOfJob(task, job, settings).agent, settings)]);
  const worktree = await readyWorktree(given).finally(() => login);

  // Set-up can take minutes, in which the settings and the spending may have changed.
  const context = updated(given, await lookAtSource(given, await tasks.get(task.id)));
  const chosen = await chooseAgent(context);
  await chosen.agent.install?.(context.project, worktree.path);
  const [start] = await Promise.all([
    commitAndTree(worktree.path),
    writeControlFiles(context.task, worktree, STEPS[job.step].output === 'plan'),
    rm(join(worktree.path, RESULT_FILE), { force: true }),
    forgetCommitMessage(worktree),
    placeAttachments(context, worktree),
    isIteration(job.step) && makeScreenshotFolder(worktree),
  ]);
  return { worktree, chosen, start };
}

/** One fresh agent, from a ready worktree to a checkpoint. */
export async function agentJob(given: AgentContext): Promise<AgentResult> {
  const ready = await prepare(given);
  const context = updated(given, await given.tasks.dispatch(given.task.id, { type: 'spawning', jobId: given.job.id }));
  // The permissions may have changed meanwhile too.
  const prepared = { ...ready, worktree: { ...ready.worktree, supervision: supervisionOf(context) } };
  if (context.settings.permissions !== given.settings.permissions) await runnerOf(context).adopt(ready.worktree.path);
  const { step, iteration } = context.job;
  const { name, agent } = prepared.chosen;
  // What a user's own loop means to deliver cannot be known, so all that it does is kept.
  const onlyReads = STEPS[step].access === 'read' && !agent.runsWholeLoop;
  const who = agent.command ? { command: agent.command } : { agent: name };

  // The remote is asked while the task's first agent runs, so that it holds nothing up.
  let asked: Promise<unknown> | undefined;
  const onStart = (): void => {
    if (!given.task.workspace) asked = lookAtUpstream(context).catch(context.log.catching('The remote was not asked'));
  };
  return recorded(context, { step, iteration, startCommit: prepared.start.commit, ...who }, async (run) => {
    const outcome = await (onlyReads ? performReading : perform)(context, { ...prepared, onStart }, run);
    return conclude(context, prepared, run, outcome);
  }).finally(() => asked);
}

import { realpath } from 'node:fs/promises';
import { parseAgent } from '@shared/agents';
import { MAX_DURATION_MS } from '@shared/duration';
import { clip, oneLine } from '@shared/text';
import { agentNamed, executableOf } from '../../agents/registry';
import type { TakeOverResult } from '../../core/results';
import { agentFor } from '../../core/settings';
import { refuse } from '../../core/task';
import { hiddenFilesEnv } from '../../git/hidden';
import { commitAndTree } from '../../git/refs';
import type { Worktree } from '../../git/worktree';
import { userEnvironment } from '../../runners/environment';
import { platform } from '../../runners/platforms/current';
import { lastConversation } from '../../runs/conversation';
import { runProcess, type ProcessSpec } from '../../runs/process';
import { recorded } from '../../runs/record';
import { runnerOf, type JobContext } from '../../state/services';
import { placeAttachments } from '../../workspace/attachments';
import { checkpoint } from '../../workspace/checkpoint';
import { findPlan, writeControlFiles } from '../../workspace/control-files';
import { agentsCommitMessage, forgetCommitMessage } from '../../workspace/messages';
import { jobWorktree, setUp, SetupFailed } from '../../workspace/setup';
import { followPerson } from '../../workspace/take-up';

type TakeOverContext = JobContext<'take-over'>;

/** The agent's CLI on its last conversation. An agent that has none, such as a custom command, gives way to a shell. */
async function programFor(
  context: TakeOverContext,
  worktree: Worktree,
): Promise<Pick<ProcessSpec, 'program' | 'agent'>> {
  const { task, settings } = context;
  const env = await userEnvironment();
  const conversation = await lastConversation(context);
  if (!conversation) return { program: platform.interactiveShell(env) };

  const { agent: name, step, id } = conversation;
  const { label, installHint, resume } = agentNamed(name);
  const file = executableOf(name, env, settings) ?? refuse(`${label} was not found. Install it with: ${installHint}`);
  const model =
    [agentFor(task, step, settings), parseAgent(settings.fallbackAgent)].find((choice) => choice?.agent === name)
      ?.model ?? '';
  const args =
    resume?.(id, { model, folder: await realpath(worktree.path), isSandboxed: runnerOf(context).isSandbox }) ?? [];
  return { program: { file, args }, agent: { name, model } };
}

/** Gives the worktree to a person until they hand it back or leave the program, and then commits what they have done. */
export async function takeOverJob(context: TakeOverContext): Promise<TakeOverResult> {
  const { task, wrapUp } = context;
  const worktree = await jobWorktree(context);
  // Setting up a task that waits for others would take their work to be in. And a person may have come to mend the set-up.
  if (task.brief.after.length === 0)
    await setUp(context, worktree).catch((error: unknown) => {
      if (!(error instanceof SetupFailed)) throw error;
    });
  await Promise.all([
    writeControlFiles(task, worktree, false),
    placeAttachments(context, worktree),
    forgetCommitMessage(worktree),
  ]);
  const { program, agent } = await programFor(context, worktree);
  const { commit: startCommit } = await commitAndTree(worktree.path);

  return recorded(context, { step: 'take-over', agent: agent?.name ?? null, startCommit }, async (run) => {
    const env = { ...hiddenFilesEnv(worktree, await userEnvironment()), TERM: 'xterm-256color' };
    const limits = { timeMs: MAX_DURATION_MS, silenceMs: MAX_DURATION_MS };
    const { exitCode } = await runProcess(context, run, {
      program,
      agent,
      env,
      cwd: worktree.path,
      isInteractive: true,
      ...limits,
    });
    // A shell exits with the code of its last command, which says nothing about the person's wish.
    const hasFailed = agent && exitCode !== 0 && !wrapUp.aborted;

    // A checkpoint would put the worktree back on its branch, as after an agent. Where a person has gone is theirs to end.
    if (!context.signal.aborted) await followPerson(context, worktree);
    const message = (await agentsCommitMessage(worktree)) ?? clip(oneLine(`By hand: ${task.brief.title}`), 72);
    const saved = await checkpoint(context, worktree, {
      runId: run.id,
      startCommit,
      message,
      planPath: task.plan.working?.path,
    });
    if (wrapUp.aborted) run.exitCode = null;
    Object.assign(run, { checkpoint: saved.snapshot, outcome: hasFailed ? 'failed' : 'succeeded' });
    return {
      range: { from: startCommit, to: saved.commit },
      hasEdits: saved.commitError !== null,
      plan: await findPlan(task, worktree, false),
      failure: hasFailed
        ? `${agentNamed(agent.name).label} exited with code ${exitCode}, so the task was not handed back. Its log says why. The work is saved.`
        : null,
    };
  });
}

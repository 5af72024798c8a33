import type { Run } from '@shared/run';
import { agentNamed } from '../agents/registry';
import { Transcript } from '../agents/transcript';
import { FileFollower } from '../runners/follow';
import { reapFolder } from '../runners/registry';
import { namesIn } from '../support/files';
import { checkpoint } from '../workspace/checkpoint';
import type { Lookout } from '../watchers/watchers';
import { joinLogs, recordUsage } from '../runs/process';
import { taskContext, type Services } from '../state/services';
import { existingWorktree } from '../workspace/worktrees';

/** What an agent reported before the app died still counts against the caps. */
async function bookFromLog(services: Services, run: Run): Promise<void> {
  const agent = run.agent && agentNamed(run.agent);
  if (!agent?.read || run.tokens > 0 || run.costUsd !== null) return;
  const transcript = new Transcript(agent);
  const log = await FileFollower.open(
    services.home.runFile(run, 'log'),
    (line) => transcript.read(line),
    () => undefined,
  );
  await log.finish();
  await recordUsage(services, run, transcript.usage);
}

async function closeRun(services: Services, run: Run): Promise<void> {
  const context = taskContext(services, await services.tasks.get(run.taskId));
  const worktree = (run.itemId !== null && existingWorktree(context, run.itemId)) || existingWorktree(context);
  let saved: string | null = null;
  try {
    await bookFromLog(services, run);
    await joinLogs(services.home, run);
    if (worktree && run.startCommit && run.step !== 'check') {
      const request = {
        runId: run.id,
        startCommit: run.startCommit,
        message: null,
        planPath: context.task.workingPlan?.path,
      };
      saved = (await checkpoint(context, worktree, request)).snapshot;
    }
  } catch (error) {
    services.log.write(`The worktree of task ${run.taskId} could not be saved`, error);
  }
  await services.runs.save({
    ...run,
    endedAt: Date.now(),
    outcome: 'stopped',
    summary: 'Interrupted.',
    checkpoint: saved,
  });
}

/** Puts right what a crash left: processes are ended, worktrees are saved, and their tasks are paused. */
export async function recover(services: Services, lookout: Lookout): Promise<void> {
  const { home, tasks, runs, projects } = services;
  await Promise.all((await namesIn(home.at('processes'))).map((owner) => reapFolder(home.at('processes', owner))));
  for (const run of await runs.unfinished()) await closeRun(services, run);

  for (const card of await tasks.store.notable()) {
    const wasActive = card.step !== undefined;
    const { stop } = wasActive ? await tasks.dispatch(card.id, { type: 'interrupted' }) : card;
    if (card.step === 'merge') await lookout.lookAt(card.id);
    if (stop?.reason === 'interrupted' && projects.preferences.autoResume)
      await tasks.dispatch(card.id, { type: 'resume' });
  }
}

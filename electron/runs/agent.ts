import type { AgentStep } from '@shared/steps';
import type { Guard } from '../agents/judge';
import { runTimeout } from '../core/limits';
import { userEnvironment } from '../runners/environment';
import type { JobContext } from '../state/services';
import type { ChosenAgent } from './agent-choice';
import { launchOf, type AgentRequest } from './agent-launch';
import { isOverBudget, outcomeOf, transcriptFor, type AgentOutcome } from './agent-outcome';
import { withGuard } from './guard';
import { runProcess } from './process';

/** How long an agent may linger after it has printed its result. */
const EXIT_GRACE_MS = 5000;
const RECOUNT_MS = 1000;

async function runUnder(
  context: JobContext<AgentStep>,
  chosen: ChosenAgent,
  request: AgentRequest,
  guard: Guard | null,
): Promise<AgentOutcome> {
  const { task, job, settings } = context;
  const { agent } = chosen;
  const transcript = transcriptFor(chosen.name, chosen.model, settings);
  const early = new AbortController();
  let grace: NodeJS.Timeout | undefined;
  const recount = async (): Promise<void> => {
    await transcript
      .recount(await userEnvironment())
      .catch(context.log.catching('What a run has used could not be read'));
    if (isOverBudget(transcript, chosen.money)) early.abort();
  };
  const launch = await launchOf(context, chosen, request, guard);
  const recounting = agent.meter && setInterval(() => void recount(), RECOUNT_MS);
  const onLine = (line: string): void => {
    transcript.read(line);
    if (transcript.isHopeless || isOverBudget(transcript, chosen.money)) early.abort();
    if (grace) clearTimeout(grace);
    const isOver = transcript.isFinished && !transcript.hasBackgroundWork;
    grace = isOver ? setTimeout(() => early.abort(), EXIT_GRACE_MS) : undefined;
  };
  const end = await runProcess(context, request.run, {
    ...launch,
    agent: { name: chosen.name, model: chosen.model },
    cwd: request.worktree.path,
    timeMs: runTimeout(task, job.step, settings),
    silenceMs: settings.idleTimeoutMs,
    interruptFirst: agent.interruptFirst,
    onLine: agent.read && onLine,
    end: early.signal,
  }).finally(() => {
    clearTimeout(grace);
    clearInterval(recounting);
  });
  await recount();

  const outcome = outcomeOf(context, chosen, { transcript, end, guard });
  if (outcome.failure?.kind === 'usage-limit') await context.accounts.hold(chosen.name, outcome.failure.resetsAt);
  return outcome;
}

/** Runs an agent's process within its limits, and reads what it has said. */
export const runAgent = (
  context: JobContext<AgentStep>,
  chosen: ChosenAgent,
  request: AgentRequest,
): Promise<AgentOutcome> =>
  withGuard(context, { ...request, agent: chosen.name }, (guard, env) =>
    runUnder(context, chosen, { ...request, env }, guard),
  );

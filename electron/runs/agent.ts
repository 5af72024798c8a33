import { mkdir, writeFile } from 'node:fs/promises';
import { AGENT_KINDS, type AgentName } from '@shared/agents';
import { plainText } from '@shared/escapes';
import type { Denial } from '@shared/model/phase';
import type { Run, RunFailure } from '@shared/model/run';
import type { Settings } from '@shared/model/settings';
import type { Usage } from '@shared/model/spending';
import { estimate } from '@shared/prices';
import type { AgentStep } from '@shared/steps';
import { STOPS } from '@shared/stops';
import { clipStart, oneLine } from '@shared/text';
import { commandDenial, denialWith, type Guard } from '../agents/judge';
import { composePrompt } from '../agents/prompt';
import { agentNamed, executableOf } from '../agents/registry';
import { Transcript } from '../agents/transcript';
import type { Agent } from '../agents/types';
import { iterationsLeft, moneyLeft, moneyStop, runTimeout, type MoneyLeft } from '../core/limits';
import { agentFor } from '../core/settings';
import { itemOf } from '../core/task';
import { readMarkers, type Markers } from '../formats/markers';
import type { Worktree } from '../git/worktree';
import { userEnvironment, type Env } from '../runners/environment';
import type { JobContext } from '../state/services';
import { expecting, Halt } from '../support/errors';
import { put } from '../support/files';
import { withGuard } from './guard';
import { runProcess, type ProcessSpec, type RunEnd } from './process';
import { mcpServer, ownNode } from './shims';

/** How long an agent may linger after it has printed its result. */
const EXIT_GRACE_MS = 5000;
const RECOUNT_MS = 1000;

/** The agent for a job, found and known to have money to spend. */
export interface ChosenAgent {
  name: AgentName;
  agent: Agent;
  model: string;
  executable: string;
  money: MoneyLeft | null;
}

export interface AgentOutcome {
  failure: RunFailure | null;
  markers: Markers;
  claimed: boolean;
  denials: Denial[];
  usage: Usage;
}

/** Stops the job, before any iteration is spent, if the agent is missing or the money has run out. */
export async function chooseAgent({
  task,
  job,
  settings,
  tasks,
  accounts,
}: JobContext<AgentStep>): Promise<ChosenAgent> {
  const { agent: name, model } = agentFor(task, job.step, settings);
  const agent = agentNamed(name);
  const executable = executableOf(name, await userEnvironment(), settings) ?? '';
  if (agent.executable && !executable) {
    const where = settings.agent === name && settings.agentPath ? `at ${settings.agentPath}` : 'on the PATH';
    const message = `${agent.label} was not found ${where}. Install it with: ${agent.installHint}`;
    throw new Halt({ reason: 'setup', message });
  }
  await accounts.checkLogin(name, settings);
  const money = moneyLeft(task, job, tasks.contextFor(task));
  if (money && money.dollars <= 0) throw new Halt(moneyStop(task, job, money.under));
  return { name, agent, model, executable, money };
}

interface AgentRequest {
  run: Run;
  worktree: Worktree;
  env: Env;
  notes: string[];
}

/** Writes what the agent reads, and says how to start it. */
async function launchOf(
  context: JobContext<AgentStep>,
  { name, agent, model, executable, money }: ChosenAgent,
  { run, worktree, env, notes }: AgentRequest,
  guard: Guard | null,
): Promise<Pick<ProcessSpec, 'program' | 'env' | 'input'>> {
  const { task, job, project, settings, home } = context;
  const launch = agent.launch({
    executable,
    settings,
    model,
    task,
    step: job.step,
    notes,
    folder: worktree.path,
    guard,
    effort: AGENT_KINDS[name].efforts?.includes(settings.effort) ? settings.effort : '',
    budgetUsd: money?.dollars ?? null,
    gitDir: worktree.gitDir,
    mcp: mcpServer(home),
    node: ownNode(home),
    env: { ...(await userEnvironment()), ...env },
  });
  for (const [path, text] of Object.entries(launch.files ?? {})) await put(path, text);
  for (const folder of launch.folders ?? [])
    await mkdir(folder, { recursive: true }).catch(expecting(['EACCES', 'EROFS'], undefined));
  const spec = { program: { file: launch.file, args: launch.args }, env: { ...env, ...launch.env } };
  if (agent.runsWholeLoop) return spec;

  const input = home.runFile(run, 'prompt.md');
  const request = {
    step: job.step,
    item: itemOf(task, job.itemId),
    notes,
    folder: worktree.path,
    iterationsLeft: iterationsLeft(task, context.tasks.contextFor(task)),
  };
  await writeFile(input, await composePrompt({ task, project, settings }, request));
  return { ...spec, input };
}

const isOverBudget = (transcript: Transcript, money: MoneyLeft | null): boolean =>
  money !== null && !transcript.isFinished && (transcript.usage.costUsd ?? 0) >= money.dollars;

function failureOf({ agent, money }: ChosenAgent, transcript: Transcript, end: RunEnd): RunFailure | null {
  const reported = transcript.failureAt(end.exitCode, end.tail);
  if (isOverBudget(transcript, money) || reported?.kind === 'budget') {
    const kind = money?.under ?? 'budget';
    return { kind, message: `${STOPS[kind].label}.` };
  }
  // A CLI that reported a result, or a cause of its own, before it was ended is believed.
  if (end.overrun && (!agent.read || reported?.kind === 'crash')) return { kind: 'timeout', message: end.overrun };
  if (reported?.kind !== 'auth' && reported?.kind !== 'billing') return reported;
  const said = clipStart(reported.message, 300);
  if (reported.kind === 'billing')
    return {
      ...reported,
      message: `${agent.label}'s provider wants payment, which no wait will mend. Top up the account or change its plan, then retry. It said: ${said}`,
    };
  return { ...reported, message: `${agent.label} cannot log in. ${agent.loginHint} It said: ${said}` };
}

function markersOf(agent: Agent, transcript: Transcript, tail: string): Markers {
  if (agent.read) return readMarkers(transcript.message, 'anywhere');
  if (!agent.runsWholeLoop) return readMarkers(plainText(tail), 'last-line');
  // Any marker in a whole loop's output was meant for that loop.
  return { promise: null, verdict: null, question: null, body: clipStart(plainText(tail).trim(), 600) };
}

/** A transcript that prices the tokens of a CLI which reports no cost: by their model, or else by the agent's name. */
export const transcriptFor = (name: AgentName, model: string, { prices }: Settings): Transcript =>
  new Transcript(agentNamed(name), (parts) => estimate(parts, prices, [model, name]));

/** Outside guarded mode it is the user's own settings of the CLI that deny, and no rule of the app's would help. */
const denialsIn = ({ denials }: Transcript, guard: Guard | null): Denial[] =>
  denials.map(({ action, rule }) => {
    if (!guard) return { action, rule: '', remark: "The agent's own settings deny it." };
    return rule ? denialWith(action, [rule]) : commandDenial(action, guard);
  });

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
  const recounting = agent.recount && setInterval(() => void recount(), RECOUNT_MS);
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

  const failure = context.wrapUp.aborted ? null : failureOf(chosen, transcript, end);
  if (failure?.kind === 'usage-limit') await context.accounts.hold(chosen.name, failure.resetsAt);
  const markers = markersOf(agent, transcript, end.tail);
  const claimed = agent.runsWholeLoop ? failure === null : markers.promise === oneLine(settings.completionPromise);
  return { failure, markers, claimed, denials: denialsIn(transcript, guard), usage: transcript.usage };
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

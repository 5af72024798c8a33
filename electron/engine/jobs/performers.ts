import { statSync } from 'node:fs';
import { join } from 'node:path';
import { plainText } from '@shared/escapes';
import type { Run, RunFailure } from '@shared/run';
import { agentFor } from '@shared/settings';
import type { Denial } from '@shared/stops';
import type { Usage } from '@shared/task';
import { clipStart, oneLine } from '@shared/text';
import { CONTROL_FOLDER, type AgentStep } from '@shared/words';
import { guardedCommands } from '../../agents/permissions';
import { agentNamed, executableOf } from '../../agents/registry';
import { Transcript } from '../../agents/transcript';
import { readMarkers, type Markers } from '../../formats/markers';
import type { Worktree } from '../../git/worktree';
import { userEnvironment, type Env } from '../../runners/environment';
import { namesIn, put } from '../../support/files';
import { dayOf } from '../../support/ids';
import { budgetFor, runTimeout } from '../../core/limits';
import { PLAN_PLACES } from '../../workspace/control-files';
import { Halt } from '../../support/errors';
import { installOwnLoop, ownLoopProgram } from '../../agents/loop-folder';
import { runProcess, spentToday } from '../../runs/process';
import type { JobContext } from '../../state/services';
import { mcpServer } from '../../runs/shims';

/** How long an agent may linger after it has printed its result. */
const EXIT_GRACE_MS = 5000;
const PLAN_POLL_MS = 500;

export interface Performance {
  failure: RunFailure | null;
  markers: Markers;
  claimed: boolean;
  denials: Denial[];
  usage: Usage;
}

interface Stage {
  run: Run;
  worktree: Worktree;
  env: Env;
  /** The file that holds the prompt. */
  prompt: string;
  notes: string[];
}

/** Whoever does an agent's step: an agent CLI, or the repository's own loop. */
export interface Performer {
  record: Partial<Run>;
  prepare?(worktree: Worktree): Promise<void>;
  perform(context: JobContext, stage: Stage): Promise<Performance>;
}

const limitsOf = ({ task, job, settings }: JobContext): { timeMs: number; silenceMs: number } => ({
  timeMs: runTimeout(task, job, settings),
  silenceMs: settings.idleTimeoutMs,
});

/** Refuses at once, before any iteration is spent, if the agent is missing or the money has run out. */
export async function agentPerformer(context: JobContext, step: AgentStep): Promise<Performer> {
  const { settings, accounts } = context;
  const { agent: name, model } = agentFor(settings, step);
  const agent = agentNamed(name);
  const userEnv = await userEnvironment();
  const executable = executableOf(name, userEnv, settings) ?? '';
  if (agent.executable && !executable) {
    const where = settings.agent === name && settings.agentPath ? `at ${settings.agentPath}` : 'on the PATH';
    throw new Halt('setup', `${agent.label} was not found ${where}. Install it with: ${agent.installHint}`);
  }
  const { dailyBudget } = context.projects.preferences;
  const budget = budgetFor(context.task, context.job, settings, {
    subscription: agent.reportsCost && settings.budget === null && (await accounts.isSubscription(name, settings)),
    today: dayOf(Date.now()),
    spentToday: dailyBudget > 0 ? await spentToday(context) : 0,
    dailyBudget,
  });
  if (budget.left !== null && budget.left <= 0) throw new Halt(budget.stop.reason, budget.stop.message);

  async function perform(current: JobContext, { run, worktree, env, prompt }: Stage): Promise<Performance> {
    const commands = agent.read ? guardedCommands(await namesIn(worktree.path), settings) : [];
    const request = {
      executable,
      settings,
      model,
      commands,
      budgetUsd: budget.left,
      gitDir: worktree.gitDir,
      mcp: mcpServer(context.home),
      env: { ...userEnv, ...env },
    };
    const { files = {}, env: launchEnv, ...program } = agent.launch(request);
    for (const [path, text] of Object.entries(files)) await put(path, text);

    const transcript = new Transcript(agent);
    const end = new AbortController();
    const isOverBudget = (): boolean =>
      !transcript.isFinished && (transcript.usage.costUsd ?? 0) >= (budget.left ?? Infinity);
    let grace: NodeJS.Timeout | undefined;
    const onLine = (line: string): void => {
      transcript.read(line);
      if (transcript.isHopeless || isOverBudget()) end.abort();
      if (grace) clearTimeout(grace);
      grace = transcript.isFinished ? setTimeout(() => end.abort(), EXIT_GRACE_MS) : undefined;
    };
    const { exitCode, tail, overrun } = await runProcess(current, run, {
      ...limitsOf(current),
      program,
      cwd: worktree.path,
      env: { ...env, ...launchEnv },
      input: prompt,
      interruptFirst: agent.interruptFirst,
      onLine: agent.read && onLine,
      end: end.signal,
    }).finally(() => clearTimeout(grace));

    let failure = transcript.failureAt(exitCode, tail);
    if (overrun && (!agent.read || failure?.kind === 'crash')) failure = { kind: 'timeout', message: overrun };
    if (isOverBudget() || failure?.kind === 'budget') {
      failure = { kind: budget.stop.reason === 'budget' ? 'budget' : 'daily-budget', message: budget.stop.message };
    }
    if (failure?.kind === 'auth')
      failure = {
        ...failure,
        message: `${agent.label} cannot log in. ${agent.loginHint} It said: ${clipStart(failure.message, 300)}`,
      };
    if (failure?.kind === 'usage-limit') await accounts.hold(name, failure.resetsAt);

    const markers = agent.read
      ? readMarkers(transcript.message, 'anywhere')
      : readMarkers(plainText(tail), 'last-line');
    return {
      failure,
      markers,
      claimed: markers.promise === oneLine(settings.completionPromise),
      denials: transcript.denials,
      usage: transcript.usage,
    };
  }

  return { record: { agent: name }, perform };
}

/** Tells the task as soon as a plan exists, since most loops go on planning until they are stopped. */
function watchForPlan({ tasks, task, job }: JobContext, worktree: Worktree): NodeJS.Timeout {
  const timer = setInterval(() => {
    if (!PLAN_PLACES.some((place) => statSync(join(worktree.path, place), { throwIfNoEntry: false })?.size)) return;
    clearInterval(timer);
    tasks.dispatch(task.id, { type: 'plan-drafted', jobId: job.id }).catch(() => undefined);
  }, PLAN_POLL_MS);
  return timer;
}

export async function loopPerformer({ project, task }: JobContext, step: AgentStep): Promise<Performer> {
  return {
    record: { command: '.ralph/loop.sh' },
    prepare: (worktree) => installOwnLoop(project, worktree.path, task.spec),
    async perform(context, { run, worktree, env, notes }) {
      // A script takes no prompt, so what an agent would be told is added to the spec that it reads.
      const extras = [step === 'plan' ? context.task.planFeedback : context.task.feedback, ...notes].filter(Boolean);
      if (extras.length > 0) {
        const spec = [context.task.spec, '## Notes for this run', ...extras].join('\n\n');
        for (const file of ['spec', 'specs/task-spec.md']) await put(join(worktree.path, CONTROL_FOLDER, file), spec);
      }
      const watcher = step === 'plan' ? watchForPlan(context, worktree) : undefined;
      const program = ownLoopProgram(worktree.path, step === 'plan', context.settings);
      const spec = { ...limitsOf(context), program, cwd: worktree.path, env };
      const { exitCode, tail, overrun } = await runProcess(context, run, spec).finally(() => clearInterval(watcher));

      const body = clipStart(plainText(tail).trim(), 600);
      let failure: RunFailure | null = null;
      if (overrun) failure = { kind: 'timeout', message: `loop.sh was stopped. ${overrun}` };
      else if (exitCode !== 0 && !context.wrapUp.aborted)
        failure = { kind: 'crash', message: `loop.sh exited with code ${exitCode}. ${body}` };
      const markers = { promise: null, verdict: null, question: null, body };
      return { failure, markers, claimed: failure === null, denials: [], usage: { tokens: 0, costUsd: null } };
    },
  };
}

import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { appendFile, mkdir, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { formatDuration } from '@shared/duration';
import { plainText } from '@shared/escapes';
import { messageOf } from '@shared/refusal';
import type { Run } from '@shared/run';
import type { Usage } from '@shared/task';
import { clipStart } from '@shared/text';
import type { Env } from '../runners/environment';
import { FileFollower } from '../runners/follow';
import { platform } from '../runners/platforms/current';
import type { Program } from '../runners/platforms/types';
import { Terminal, type TerminalEnd } from '../runners/terminal';
import { Watchdog, type Overrun } from '../runners/watchdog';
import { readRange, sizeOf } from '../support/files';
import type { Home } from '../support/home';
import { newId } from '../support/ids';
import type { JobContext, Services } from '../state/services';
import { boardEnvironment } from './shims';

export async function spentToday({ runs }: Pick<Services, 'runs'>): Promise<number> {
  return runs.spentSince(new Date().setHours(0, 0, 0, 0));
}

/** Puts a run on record before its process starts, and again, as `work` has filled it in, when it is over. */
export async function recorded<T>(
  context: JobContext,
  fields: Pick<Run, 'step'> & Partial<Run>,
  work: (run: Run) => Promise<T>,
): Promise<T> {
  const { task, job, runs, emit } = context;
  const run: Run = {
    id: newId(),
    taskId: task.id,
    itemId: job.itemId,
    iteration: null,
    spawnedColumn: task.column,
    agent: null,
    command: null,
    startedAt: Date.now(),
    endedAt: null,
    exitCode: null,
    outcome: 'running',
    summary: null,
    tokens: 0,
    costUsd: null,
    movedTo: null,
    movedBy: null,
    startCommit: null,
    checkpoint: null,
    itemsDone: null,
    itemsTotal: null,
    ...fields,
  };
  context.signal.throwIfAborted();
  await mkdir(context.home.logFolder(task.id), { recursive: true });
  await runs.save(run);
  emit({ type: 'runs', taskId: task.id });
  try {
    return await work(run);
  } catch (error) {
    Object.assign(run, { outcome: 'failed', summary: context.signal.aborted ? run.summary : messageOf(error) });
    throw error;
  } finally {
    await runs.save({ ...run, endedAt: Date.now(), outcome: context.signal.aborted ? 'stopped' : run.outcome });
    emit({ type: 'runs', taskId: task.id, spentToday: run.costUsd ? await spentToday(context) : undefined });
  }
}

/** Books what a run has used. The run is saved first, which tells recovery not to book it again. */
export async function recordUsage({ runs, tasks }: Services, run: Run, usage: Usage): Promise<void> {
  if (usage.tokens === 0 && usage.costUsd === null) return;
  await runs.save(Object.assign(run, usage));
  await tasks.dispatch(run.taskId, { type: 'spent', itemId: run.itemId, usage });
}

/** While an agent runs, its stderr is kept apart from its JSON. Afterwards it goes at the end of the log. */
export async function joinLogs(home: Home, run: Run): Promise<void> {
  const [log, errors] = [home.runFile(run, 'log'), home.runFile(run, 'err')];
  if (!existsSync(errors)) return;
  if ((await sizeOf(errors)) > 0) {
    const size = await sizeOf(log);
    if (size > 0 && (await readRange(log, size - 1, 1))[0] !== 10) await appendFile(log, '\n');
    await pipeline(createReadStream(errors), createWriteStream(log, { flags: 'a' }));
  }
  await rm(errors);
}

export interface ProcessSpec {
  program: Program;
  cwd: string;
  env?: Env;
  input?: string;
  timeMs: number;
  silenceMs: number;
  interruptFirst?: boolean;
  /** For a program that prints JSON: its stdout goes straight to the log file, and is read from there. */
  onLine?: (line: string) => void;
  /** Ends the process early, as the job's own signals do. */
  end?: AbortSignal;
}

export interface ProcessEnd extends TerminalEnd {
  /** What to say if it ran too long or fell silent. */
  overrun: string | null;
}

/** Runs a run's process to the end of its last descendant, within its limits. */
export async function runProcess(context: JobContext, run: Run, spec: ProcessSpec): Promise<ProcessEnd> {
  const { home, terminals, trees } = context;
  const log = home.runFile(run, 'log');
  const env = {
    ...(await boardEnvironment(home)),
    RALPHBOARD_TASK_ID: run.taskId,
    RALPHBOARD_RUN_TOKEN: context.token,
    ...spec.env,
  };
  const ending = AbortSignal.any([context.signal, context.wrapUp, ...(spec.end ? [spec.end] : [])]);
  let terminal: Terminal | undefined;
  let overrun: Overrun | undefined;
  const stop = (): void => void terminal?.stop(spec.interruptFirst);
  const watchdog = new Watchdog(spec, (kind) => {
    overrun = kind;
    stop();
  });
  const onOutput = (): void => {
    watchdog.heard();
    context.emit({ type: 'log', runId: run.id });
  };

  let follower: FileFollower | undefined;
  try {
    follower = spec.onLine && (await FileFollower.open(log, spec.onLine, onOutput));
    context.signal.throwIfAborted();
    const files = follower ? { output: log, log: home.runFile(run, 'err') } : { log };
    terminal = await Terminal.start({
      program: spec.program,
      cwd: spec.cwd,
      input: spec.input,
      env,
      registry: trees,
      onOutput,
      ...files,
    });
    terminals.set(run.id, terminal);
    if (ending.aborted) stop();
    ending.addEventListener('abort', stop);
    const end = await terminal.ended;
    run.exitCode = end.exitCode;
    const overruns = {
      time: `It ran longer than its limit of ${formatDuration(spec.timeMs)}.`,
      silence: `It printed nothing for ${formatDuration(spec.silenceMs)}.`,
    };
    return { ...end, overrun: overrun ? overruns[overrun] : null };
  } finally {
    watchdog.stop();
    ending.removeEventListener('abort', stop);
    await follower?.finish();
    if (follower) await joinLogs(home, run);
    terminals.delete(run.id);
    context.emit({ type: 'log', runId: run.id });
  }
}

const OUTPUT_CHARS = 6000;

/** Runs a set-up command or a check, as a run of its own. */
export function runCommand(
  context: JobContext,
  fields: Pick<Run, 'step'> & Partial<Run> & { command: string },
  cwd: string,
): Promise<{ passed: boolean; output: string }> {
  return recorded(context, fields, async (run) => {
    const timeMs = context.settings.checkTimeoutMs;
    const program = platform.shell(fields.command, {});
    // Test runners and pagers that see a terminal would otherwise wait for a key.
    const env: Env = fields.step === 'check' ? { CI: 'true', PAGER: 'cat', GIT_PAGER: 'cat' } : {};
    const { exitCode, tail, overrun } = await runProcess(context, run, {
      program,
      cwd,
      env,
      timeMs,
      silenceMs: timeMs,
    });
    context.signal.throwIfAborted();
    const passed = exitCode === 0 && !overrun;
    run.outcome = passed ? 'succeeded' : 'failed';
    const ending = overrun ?? `It exited with code ${exitCode}.`;
    return { passed, output: passed ? '' : `${clipStart(plainText(tail).trim(), OUTPUT_CHARS)}\n${ending}`.trim() };
  });
}

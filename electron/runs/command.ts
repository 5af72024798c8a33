import { plainText } from '@shared/escapes';
import type { Run } from '@shared/model/run';
import { clipStart } from '@shared/text';
import type { Env } from '../runners/environment';
import { platform } from '../runners/platforms/current';
import type { JobContext } from '../state/services';
import { runProcess } from './process';
import { recorded } from './record';

const OUTPUT_CHARS = 6000;

export type CommandRun = Pick<Run, 'step'> & Partial<Run> & { command: string };

export interface CommandResult {
  passed: boolean;
  /** The end of its output, when it failed. */
  output: string;
}

/** Runs a set-up command or a check, as a run of its own. */
export function runCommand(
  context: JobContext,
  fields: CommandRun,
  cwd: string,
  env: Env = {},
): Promise<CommandResult> {
  return recorded(context, fields, async (run) => {
    const timeMs = context.settings.checkTimeoutMs;
    const spec = { program: platform.shell(fields.command, {}), cwd, env, timeMs, silenceMs: timeMs };
    const { exitCode, tail, overrun } = await runProcess(context, run, spec);
    context.signal.throwIfAborted();
    const passed = exitCode === 0 && !overrun;
    run.outcome = passed ? 'succeeded' : 'failed';
    const ending = overrun ?? `It exited with code ${exitCode}.`;
    return { passed, output: passed ? '' : `${clipStart(plainText(tail).trim(), OUTPUT_CHARS)}\n${ending}`.trim() };
  });
}

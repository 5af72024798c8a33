import { join } from 'node:path';
import type { z } from 'zod';
import { scopedConfig } from '../git/scoped-config';
import { eventOf, fields, listOf, number, optionalNumber, text } from './fields';
import { classify, failureEvent } from './reading';
import type { AgentDriver, AgentEvent, Launch, LaunchRequest } from './types';

const itemEvent = eventOf(() => ({
  item: fields({
    type: text,
    text,
    message: text,
    command: text,
    aggregated_output: text,
    exit_code: optionalNumber,
    server: text,
    tool: text,
    changes: listOf(fields({ kind: text, path: text })),
  }),
}));
const errorEvent = eventOf(() => ({ message: text }));
const turnFailedEvent = eventOf(() => ({ error: fields({ message: text }) }));
const turnCompletedEvent = eventOf(() => ({ usage: fields({ input_tokens: number, output_tokens: number }) }));

/** Codex gives the time of a reset as "try again at 9:41 AM", in the machine's own time zone. */
function resetTime(message: string, now: number): number | undefined {
  const [, date, hour, minute, half] =
    /try again at (?:(\w+ \d+)\w*,? \d{4},? )?(\d+):(\d\d) ?([AP])M/i.exec(message) ?? [];
  if (!half) return undefined;
  const time = date ? new Date(`${date}, ${/\d{4}/.exec(message)?.[0]}`) : new Date(now);
  const hourOfDay = (Number(hour) % 12) + (half.toUpperCase() === 'P' ? 12 : 0);
  // The seconds are not given, so the next full minute is the first that is sure to be past the reset.
  time.setHours(hourOfDay, Number(minute) + 1, 0, 0);
  if (!date && time.getTime() < now) time.setDate(time.getDate() + 1);
  return time.getTime();
}

function sandboxArgs({ settings, gitDir }: LaunchRequest): string[] {
  if (settings.permissions === 'full') return ['--dangerously-bypass-approvals-and-sandbox'];
  // All that a commit writes to, which leaves out the repository's hooks and config.
  const folders = [gitDir, ...['objects', 'refs', 'logs'].map((name) => join(gitDir, '..', '..', name))];
  return [
    ...['--sandbox', 'workspace-write', '-c', 'approval_policy="never"'],
    // Without this not even a test's loopback server can listen.
    ...['-c', 'sandbox_workspace_write.network_access=true'],
    ...folders.flatMap((folder) => ['--add-dir', folder]),
  ];
}

/** Its sandbox has no list of commands, so git itself is told to send every push to an address that leads nowhere. */
function withoutPush({ settings, commands, gitDir, env }: LaunchRequest): Pick<Launch, 'env' | 'files'> {
  if (settings.permissions === 'full' || commands.includes('git push')) return {};
  const file = join(gitDir, 'ralphboard-no-push.config');
  return {
    files: { [file]: '[url "pushing-is-not-allowed::"]\n\tpushInsteadOf = ""\n' },
    env: scopedConfig(gitDir, file, env),
  };
}

function readStartedItem({ item }: z.output<typeof itemEvent>): AgentEvent[] {
  return item.type === 'command_execution' ? [{ type: 'tool', kind: 'command', text: item.command }] : [];
}

function readCompletedItem({ item }: z.output<typeof itemEvent>): AgentEvent[] {
  switch (item.type) {
    case 'command_execution':
      return [{ type: 'tool-result', text: item.aggregated_output, failed: item.exit_code !== 0 }];
    case 'agent_message':
      return [{ type: 'message', text: item.text }];
    case 'mcp_tool_call':
      return [{ type: 'tool', kind: 'other', text: `${item.server} ${item.tool}` }];
    case 'error':
      return [{ type: 'note', text: item.message }];
    default:
      return item.changes.map(({ kind, path }) => ({ type: 'tool', kind: 'edit', text: `${kind} ${path}` }));
  }
}

export default {
  executable: 'codex',
  reportsCost: false,
  installHint: 'npm install -g @openai/codex',
  loginHint: 'Run `codex login` in a terminal, or set CODEX_API_KEY.',

  launch(request) {
    const { executable, model, mcp } = request;
    const server = {
      command: mcp.file,
      args: mcp.args,
      env_vars: ['RALPHBOARD_HOME', 'RALPHBOARD_RUN_TOKEN', 'RALPHBOARD_TASK_ID', 'RALPHBOARD_TREE'],
      default_tools_approval_mode: 'approve',
    };
    const serverArgs = Object.entries(server).flatMap(([key, value]) => [
      '-c',
      `mcp_servers.ralphboard.${key}=${JSON.stringify(value)}`,
    ]);
    return {
      file: executable,
      args: ['exec', '--json', ...sandboxArgs(request), ...serverArgs, ...(model ? ['-m', model] : []), '-'],
      ...withoutPush(request),
    };
  },

  read(event) {
    switch (event.type) {
      case 'item.started':
        return readStartedItem(itemEvent.parse(event));
      case 'item.completed':
        return readCompletedItem(itemEvent.parse(event));
      case 'error': {
        const failure = classify(errorEvent.parse(event).message);
        // With no network Codex retries for ever, and prints as it does, so the limit on silence would not end it.
        const isHopeless = failure.kind === 'auth' || /waiting for network/.test(failure.message);
        return [isHopeless ? { type: 'failure', failure, hopeless: true } : { type: 'note', text: failure.message }];
      }
      case 'turn.failed': {
        const { message } = turnFailedEvent.parse(event).error;
        return [
          failureEvent({ ...classify(message), resetsAt: resetTime(message, Date.now()) }),
          { type: 'finished', ok: false },
        ];
      }
      case 'turn.completed': {
        const { usage } = turnCompletedEvent.parse(event);
        return [
          { type: 'usage', tokens: usage.input_tokens + usage.output_tokens, costUsd: null },
          { type: 'finished', ok: true },
        ];
      }
      default:
        return [];
    }
  },

  async login(run, env) {
    if (env.CODEX_API_KEY) return 'key';
    const { code, stdout, stderr } = await run(['login', 'status']);
    if (code !== 0) return 'none';
    return /chatgpt/i.test(stdout + stderr) ? 'subscription' : 'key';
  },
} satisfies AgentDriver;

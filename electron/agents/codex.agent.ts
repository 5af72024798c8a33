import { join } from 'node:path';
import { scopedConfig } from '../git/scoped-config';
import { classify, failureEvent, object, objects, sum, text } from './reading';
import type { AgentDriver, AgentEvent, Json, Launch, LaunchRequest } from './types';

/** Codex gives the time of a reset as "try again at 9:41 AM", in the machine's own time zone. */
function resetTime(message: string, now: number): number | undefined {
  const [, date, hour, minute, half] =
    /try again at (?:(\w+ \d+)\w*,? \d{4},? )?(\d+):(\d\d) ?([AP])M/i.exec(message) ?? [];
  if (!half) return undefined;
  const time = date ? new Date(`${date}, ${/\d{4}/.exec(message)?.[0]}`) : new Date(now);
  // The seconds are not given, so the next full minute is the first that is sure to be past the reset.
  time.setHours((Number(hour) % 12) + (half.toUpperCase() === 'P' ? 12 : 0), Number(minute) + 1, 0, 0);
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

function readItem(item: Json, isDone: boolean): AgentEvent[] {
  if (item.type === 'command_execution') {
    if (!isDone) return [{ type: 'tool', kind: 'command', text: text(item.command) }];
    return [{ type: 'tool-result', text: text(item.aggregated_output), failed: item.exit_code !== 0 }];
  }
  if (!isDone) return [];
  if (item.type === 'agent_message') return [{ type: 'message', text: text(item.text) }];
  if (item.type === 'mcp_tool_call')
    return [{ type: 'tool', kind: 'other', text: `${text(item.server)} ${text(item.tool)}` }];
  if (item.type === 'error') return [{ type: 'note', text: text(item.message) }];
  return objects(item.changes).map(({ kind, path }) => ({
    type: 'tool',
    kind: 'edit',
    text: `${text(kind)} ${text(path)}`,
  }));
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
      case 'item.completed':
        return readItem(object(event.item), event.type === 'item.completed');
      case 'error': {
        const failure = classify(text(event.message));
        // With no network it would wait for ever, and never in silence.
        const isHopeless = failure.kind === 'auth' || /waiting for network/.test(failure.message);
        return [isHopeless ? { type: 'failure', failure, hopeless: true } : { type: 'note', text: failure.message }];
      }
      case 'turn.failed': {
        const message = text(object(event.error).message);
        return [
          failureEvent({ ...classify(message), resetsAt: resetTime(message, Date.now()) }),
          { type: 'finished', ok: false },
        ];
      }
      case 'turn.completed': {
        const usage = object(event.usage);
        return [
          { type: 'usage', tokens: sum(usage.input_tokens, usage.output_tokens), costUsd: null },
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
    return code !== 0 ? 'none' : /chatgpt/i.test(stdout + stderr) ? 'subscription' : 'key';
  },
} satisfies AgentDriver;

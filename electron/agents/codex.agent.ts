import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { homeOf, type Env } from '../runners/environment';
import { readIfPresent } from '../support/files';
import { codexMeter, counts, tokensIn } from './codex-usage';
import { eventOf, fields, listOf, optionalNumber, text } from './fields';
import { classify, failureEvent, LOGIN_ATTEMPTS } from './reading';
import { totalOf } from './session-files';
import { cachesOf, toolchainsToServe } from './toolchains';
import type { AgentDriver, AgentEvent, LaunchRequest, Needs } from './types';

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
    receiver_thread_ids: listOf(text),
    changes: listOf(fields({ kind: text, path: text })),
  }),
}));
const errorEvent = eventOf(() => ({ message: text }));
const turnFailedEvent = eventOf(() => ({ error: fields({ message: text }) }));
const turnCompletedEvent = eventOf(() => ({ usage: counts }));
const threadEvent = eventOf(() => ({ thread_id: text }));

const ownFolder = (env: Env): string => env.CODEX_HOME || join(homeOf(env), '.codex');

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

/** All that a commit and the toolchains write to, which leaves out the repository's hooks and config. */
function writableFolders({ folder, gitDir, env }: LaunchRequest): string[] {
  const shared = join(gitDir, '..', '..');
  const usesLfs =
    existsSync(join(shared, 'lfs')) || /filter=lfs/.test(readIfPresent(join(folder, '.gitattributes')) ?? '');
  const inGit = ['objects', 'refs', 'logs', ...(usesLfs ? ['lfs'] : [])].map((name) => join(shared, name));
  return [gitDir, ...inGit, ...cachesOf(toolchainsToServe(readdirSync(folder)), env)];
}

const sandboxArgs = (folders: string[]): string[] => [
  ...['--sandbox', 'workspace-write', '-c', 'approval_policy="never"'],
  // Without this not even a test's loopback server can listen.
  ...['-c', 'sandbox_workspace_write.network_access=true'],
  ...folders.flatMap((folder) => ['--add-dir', folder]),
];

function readError({ message }: z.output<typeof errorEvent>): AgentEvent[] {
  const failure = classify(message);
  const attempt = Number(/^Reconnecting\.* (\d+)\//.exec(message)?.[1] ?? LOGIN_ATTEMPTS);
  // With no network Codex retries for ever, and prints as it does, so the limit on silence would not end it.
  const isHopeless = (failure.kind === 'auth' && attempt >= LOGIN_ATTEMPTS) || /waiting for network/.test(message);
  return [isHopeless ? { type: 'failure', failure, hopeless: true } : { type: 'note', text: message }];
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
    case 'collab_tool_call':
      return item.receiver_thread_ids.map((id) => ({ type: 'thread', id }));
    case 'error':
      return [{ type: 'note', text: item.message }];
    default:
      return item.changes.map(({ kind, path }) => ({ type: 'tool', kind: 'edit', text: `${kind} ${path}` }));
  }
}

function needs(env: Env): Needs {
  const path = ownFolder(env);
  const fresh =
    /^(?:\.?tmp|log|cache|shell_snapshots|.*-locks|.*\.sqlite.*|.*\.jsonl|models_cache\.json|version\.json|installation_id)$/;
  return {
    folders: [{ path, state: ['sessions/', 'auth.json'], fresh }],
    privateFiles: ['auth.json', 'sessions'].map((name) => join(path, name)),
    loginVariables: /^(?:CODEX_|OPENAI_|AZURE_OPENAI_)/,
    hosts: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'],
    addresses: { variables: /^OPENAI_BASE_URL$/, files: [join(path, 'config.toml')] },
    unneededHosts: ['ab.chatgpt.com'],
  };
}

export default {
  executable: 'codex',
  reportsCost: false,
  installHint: 'npm install -g @openai/codex',
  loginHint: 'Run `codex login` in a terminal, or set CODEX_API_KEY.',
  needs,
  meter: (env) => codexMeter(ownFolder(env)),

  launch(request) {
    const { executable, model, effort, mcp, guard, settings, pictures } = request;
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
    const folders = guard ? [...writableFolders(request), guard.scratch] : [];
    const args = [
      ...(guard ? sandboxArgs(folders) : ['--dangerously-bypass-approvals-and-sandbox']),
      // A login shell would set the PATH afresh, without `ralphboard` and what the user's own shell has added.
      ...['-c', 'allow_login_shell=false', ...serverArgs],
      // It would fetch its catalogue of them from GitHub at every start.
      ...(settings.permissions === 'sandbox' ? ['-c', 'features.plugins=false'] : []),
      ...(model ? ['-m', model] : []),
      ...(effort ? ['-c', `model_reasoning_effort="${effort}"`] : []),
    ];
    return {
      file: executable,
      args: ['exec', ...pictures.flatMap((path) => ['-i', path]), '--json', ...args, '-'],
      folders,
    };
  },

  resume: (id, { model, folder, isSandboxed }) => [
    ...['resume', id, '-c', 'allow_login_shell=false'],
    ...(model ? ['-m', model] : []),
    // Its own sandbox cannot start inside another.
    ...(isSandboxed ? ['--dangerously-bypass-approvals-and-sandbox', '-c', 'features.plugins=false'] : []),
    // It would ask whether to trust the folder, and could not save the answer.
    ...(isSandboxed ? ['-c', `projects={${JSON.stringify(folder)}={trust_level="trusted"}}`] : []),
  ],

  read(event) {
    switch (event.type) {
      case 'item.started':
        return readStartedItem(itemEvent.parse(event));
      case 'item.completed':
        return readCompletedItem(itemEvent.parse(event));
      case 'error':
        return readError(errorEvent.parse(event));
      case 'turn.failed': {
        const { message } = turnFailedEvent.parse(event).error;
        return [
          failureEvent({ ...classify(message), resetsAt: resetTime(message, Date.now()) }),
          { type: 'finished', ok: false },
        ];
      }
      case 'turn.completed':
        return [totalOf([tokensIn(turnCompletedEvent.parse(event).usage)]), { type: 'finished', ok: true }];
      case 'thread.started':
        return [{ type: 'thread', id: threadEvent.parse(event).thread_id }];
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

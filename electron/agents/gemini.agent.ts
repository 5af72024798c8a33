import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { homeOf, type Env } from '../runners/environment';
import { eventOf, fields, number, text } from './fields';
import { geminiMeter, tokensIn } from './gemini-usage';
import type { Guard } from './command-rules';
import { packageFolders, withGitInFolder } from './permissions';
import { classify, failureEvent, toolEvent, toolInput } from './reading';
import { totalOf } from './session-files';
import type { AgentDriver, AgentEvent, Needs } from './types';

const errorEvent = eventOf(() => ({ message: text }));
const initEvent = eventOf(() => ({ model: text, session_id: text }));
const messageEvent = eventOf(() => ({ role: text, content: text }));
const toolUseEvent = eventOf(() => ({ tool_name: text, parameters: toolInput }));
const toolResultEvent = eventOf(() => ({ status: text, output: text, error: fields({ type: text, message: text }) }));
const COUNTS = { total_tokens: number, input_tokens: number, cached: number };
const resultEvent = eventOf(() => ({
  status: text,
  error: fields({ message: text }),
  stats: fields({ ...COUNTS, models: z.record(z.string(), fields(COUNTS)).catch({}) }),
}));

/** Gemini exits with the HTTP status modulo 256, and with 41 when it has no login. */
const STATUS_OF_EXIT: Record<number, number> = { 41: 401, 145: 401, 173: 429, 244: 500, 247: 503 };

const allowRule = (match: string): string =>
  `[[rule]]\ntoolName = "run_shell_command"\n${match}\ndecision = "allow"\npriority = 100\nallowRedirection = true\nallowCommandSubstitution = true\n`;

const escaped = (text: string): string => text.replace(/[^\w ]/g, '\\$&');

/** It checks each command inside a loop by itself. A variable before a command counts as part of that command's text. */
function policyFor({ commands, worktree }: Guard): string {
  const afterVariables = [1, 2].flatMap((times) =>
    commands.map((command) => `${String.raw`\w+=[\w.:/,-]* `.repeat(times)}${escaped(command)}[ "]`),
  );
  const patterns = ['(?:for|while|until|if) ', ...packageFolders(commands).map(escaped), ...afterVariables];
  const prefixes = `commandPrefix = ${JSON.stringify(withGitInFolder(commands, worktree))}`;
  return [prefixes, ...patterns.map((pattern) => `commandRegex = ${JSON.stringify(pattern)}`)].map(allowRule).join('');
}

function usageOf({ stats }: z.output<typeof resultEvent>): AgentEvent {
  const byModel = Object.keys(stats.models).length > 0 ? stats.models : { '': stats };
  return totalOf(
    Object.entries(byModel).map(([model, each]) => tokensIn(model, each.total_tokens, each.input_tokens, each.cached)),
  );
}

const ownFolder = (env: Env): string => join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini');

function needs(env: Env): Needs {
  const path = ownFolder(env);
  const logins = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json'];
  const copies = { 'projects.json': join(path, 'projects.json') };
  return {
    folders: [{ path, state: ['tmp/', 'history/', ...logins], fresh: /^(?:state\.json|.*\.lock)$/, copies }],
    privateFiles: [...logins, '.env', 'tmp'].map((name) => join(path, name)),
    loginVariables: /^(?:GEMINI_|GOOGLE_API_KEY$)/,
    hosts: ['generativelanguage', 'cloudcode-pa', 'aiplatform', 'oauth2', 'www'].map(
      (name) => `${name}.googleapis.com`,
    ),
    addresses: { variables: /^GOOGLE_(?:GEMINI|VERTEX)_BASE_URL$/, files: [join(path, '.env')] },
    unneededHosts: ['play.googleapis.com'],
  };
}

export default {
  executable: 'gemini',
  reportsCost: false,
  installHint: 'npm install -g @google/gemini-cli',
  loginHint:
    'Set GEMINI_API_KEY to a paid key, or run `gemini` in a terminal and sign in with a Code Assist Standard or Enterprise licence. Free and Google AI accounts cannot use it.',
  needs,
  meter: (env) => geminiMeter(ownFolder(env)),

  launch({ executable, model, guard, gitDir }) {
    const args = ['--output-format', 'stream-json', '--skip-trust', ...(model ? ['-m', model] : []), '--approval-mode'];
    if (!guard) return { file: executable, args: [...args, 'yolo'] };
    const policy = join(gitDir, 'ralphboard-policy.toml');
    return {
      file: executable,
      args: [...args, 'auto_edit', '--policy', policy, '--include-directories', guard.scratch],
      files: { [policy]: policyFor(guard) },
    };
  },

  resume: (id, { model }) => ['--resume', id, '--skip-trust', ...(model ? ['-m', model] : [])],

  read(event) {
    switch (event.type) {
      case 'init': {
        const { model, session_id: id } = initEvent.parse(event);
        return [
          { type: 'note', text: `Gemini CLI, ${model}` },
          { type: 'thread', id },
        ];
      }
      case 'message': {
        const { role, content } = messageEvent.parse(event);
        // The user's message is an echo of the prompt.
        return role === 'assistant' ? [{ type: 'message', text: content, partial: true }] : [];
      }
      case 'tool_use': {
        const { tool_name, parameters } = toolUseEvent.parse(event);
        return [toolEvent(tool_name, parameters)];
      }
      case 'tool_result': {
        const { status, output, error } = toolResultEvent.parse(event);
        const denied = /policy/i.test(error.type);
        return [{ type: 'tool-result', text: output || error.message, failed: status === 'error', denied }];
      }
      case 'error':
        return [{ type: 'note', text: errorEvent.parse(event).message }];
      case 'result': {
        const result = resultEvent.parse(event);
        const { status, error } = result;
        const usage = usageOf(result);
        if (status === 'success') return [usage, { type: 'finished', ok: true }];
        return [usage, failureEvent(classify(error.message)), { type: 'finished', ok: false }];
      }
      default:
        return [];
    }
  },

  explainExit: (code, stderr) => (STATUS_OF_EXIT[code] ? classify(stderr, STATUS_OF_EXIT[code]) : null),

  // It has no command that reports its login.
  async login(_run, env) {
    if (env.GEMINI_API_KEY || env.GOOGLE_API_KEY) return 'key';
    return existsSync(join(ownFolder(env), 'oauth_creds.json')) ? 'subscription' : 'unknown';
  },
} satisfies AgentDriver;

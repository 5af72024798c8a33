import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventOf, fields, number, text } from './fields';
import { classify, failureEvent, toolEvent, toolInput } from './reading';
import type { AgentDriver, AgentEvent } from './types';

const errorEvent = eventOf(() => ({ message: text }));
const initEvent = eventOf(() => ({ model: text }));
const messageEvent = eventOf(() => ({ role: text, content: text }));
const toolUseEvent = eventOf(() => ({ tool_name: text, parameters: toolInput }));
const toolResultEvent = eventOf(() => ({ status: text, output: text, error: fields({ type: text, message: text }) }));
const resultEvent = eventOf(() => ({
  status: text,
  error: fields({ message: text }),
  stats: fields({ total_tokens: number }),
}));

/** Gemini exits with the HTTP status modulo 256, and with 41 when it has no login. */
const STATUS_OF_EXIT: Record<number, number> = { 41: 401, 145: 401, 173: 429, 244: 500, 247: 503 };

const policyFor = (commands: string[]): string =>
  [
    '[[rule]]',
    'toolName = "run_shell_command"',
    `commandPrefix = ${JSON.stringify(commands)}`,
    'decision = "allow"',
    'priority = 100',
    '',
  ].join('\n');

export default {
  executable: 'gemini',
  reportsCost: false,
  installHint: 'npm install -g @google/gemini-cli',
  loginHint: 'Run `gemini` in a terminal and sign in, or set GEMINI_API_KEY.',

  launch({ executable, model, settings, commands, gitDir }) {
    const args = ['--output-format', 'stream-json', '--skip-trust', ...(model ? ['-m', model] : []), '--approval-mode'];
    if (settings.permissions === 'full') return { file: executable, args: [...args, 'yolo'] };
    const policy = join(gitDir, 'ralphboard-policy.toml');
    return {
      file: executable,
      args: [...args, 'auto_edit', '--policy', policy],
      files: { [policy]: policyFor(commands) },
    };
  },

  read(event) {
    switch (event.type) {
      case 'init':
        return [{ type: 'note', text: `Gemini CLI, ${initEvent.parse(event).model}` }];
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
        const { status, error, stats } = resultEvent.parse(event);
        const usage: AgentEvent = { type: 'usage', tokens: stats.total_tokens, costUsd: null };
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
    return existsSync(join(env.HOME ?? '', '.gemini', 'oauth_creds.json')) ? 'subscription' : 'unknown';
  },
} satisfies AgentDriver;

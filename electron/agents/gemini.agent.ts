import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { classify, failureEvent, number, object, text, toolEvent } from './reading';
import type { AgentDriver } from './types';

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
    const error = text(object(event.error).message);
    switch (event.type) {
      case 'init':
        return [{ type: 'note', text: `Gemini CLI, ${text(event.model)}` }];
      case 'message':
        // The user's message is an echo of the prompt.
        return event.role === 'assistant' ? [{ type: 'message', text: text(event.content), partial: true }] : [];
      case 'tool_use':
        return [toolEvent(text(event.tool_name), object(event.parameters))];
      case 'tool_result': {
        const denied = /policy/i.test(text(object(event.error).type));
        return [{ type: 'tool-result', text: text(event.output) || error, failed: event.status === 'error', denied }];
      }
      case 'error':
        return [{ type: 'note', text: text(event.message) }];
      case 'result': {
        const ok = event.status === 'success';
        const usage = { type: 'usage', tokens: number(object(event.stats).total_tokens), costUsd: null } as const;
        return [usage, ...(ok ? [] : [failureEvent(classify(error))]), { type: 'finished', ok }];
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

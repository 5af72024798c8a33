import { classify, failureEvent, number, object, parseObject, sum, text, toolEvent } from './reading';
import type { AgentDriver, AgentEvent, Json } from './types';

function readStep(part: Json): AgentEvent[] {
  const tokens = object(part.tokens);
  const cache = object(tokens.cache);
  const total = sum(tokens.input, tokens.output, tokens.reasoning, cache.read, cache.write);
  const usage: AgentEvent = { type: 'usage', tokens: total, costUsd: number(part.cost) };
  return part.reason === 'stop' ? [usage, { type: 'finished', ok: true }] : [usage];
}

export default {
  executable: 'opencode',
  reportsCost: true,
  installHint: 'npm install -g opencode-ai',
  loginHint: 'Run `opencode auth login` in a terminal.',

  launch({ executable, model, settings, commands, mcp, env }) {
    const isFull = settings.permissions === 'full';
    const bash = Object.fromEntries([['*', 'deny'], ...commands.map((command) => [`${command} *`, 'allow'])]);
    // Anything left at "ask" would end the run silently, so everything is either allowed or denied.
    const guarded = { edit: 'allow', webfetch: 'deny', external_directory: 'deny', bash };
    const own = parseObject(env.OPENCODE_CONFIG_CONTENT ?? '') ?? {};
    const config = {
      ...own,
      ...(!isFull && { permission: guarded }),
      mcp: { ...object(own.mcp), ralphboard: { type: 'local', command: [mcp.file, ...mcp.args] } },
    };
    return {
      file: executable,
      // A title spares a model request whose cost would go unreported.
      args: [
        'run',
        '--format',
        'json',
        '--title',
        'Ralphboard',
        ...(model ? ['-m', model] : []),
        ...(isFull ? ['--auto'] : []),
      ],
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    };
  },

  read(event) {
    const part = object(event.part);
    switch (event.type) {
      case 'text':
        return [{ type: 'message', text: text(part.text) }];
      case 'tool_use': {
        const { status, input, output, error } = object(part.state);
        const denied = /rule which prevents|rejected permission/i.test(text(error));
        return [
          toolEvent(text(part.tool), object(input)),
          { type: 'tool-result', text: text(output ?? error), failed: status === 'error', denied },
        ];
      }
      case 'step_finish':
        return readStep(part);
      case 'error': {
        const { name, data } = object(event.error);
        const { message, statusCode } = object(data);
        return [failureEvent(classify(text(message), name === 'ProviderAuthError' ? 401 : number(statusCode)))];
      }
      default:
        return [];
    }
  },

  async login(run, env) {
    if (['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'OPENROUTER_API_KEY'].some((name) => env[name])) return 'key';
    const { stdout } = await run(['auth', 'list']);
    return /oauth/i.test(stdout) ? 'subscription' : /\b0 credentials/.test(stdout) ? 'none' : 'unknown';
  },
} satisfies AgentDriver;

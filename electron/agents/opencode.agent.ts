import { z } from 'zod';
import { parseJsonAs } from '../formats/json-text';
import { eventOf, fields, number, optionalText, text } from './fields';
import { classify, failureEvent, toolEvent, toolInput } from './reading';
import type { AgentDriver, AgentEvent } from './types';

const textEvent = eventOf(() => ({ part: fields({ text }) }));

const toolUseEvent = eventOf(() => ({
  part: fields({ tool: text, state: fields({ status: text, input: toolInput, output: optionalText, error: text }) }),
}));

const stepFinishEvent = eventOf(() => ({
  part: fields({
    reason: text,
    cost: number,
    tokens: fields({
      input: number,
      output: number,
      reasoning: number,
      cache: fields({ read: number, write: number }),
    }),
  }),
}));

const errorEvent = eventOf(() => ({
  error: fields({ name: text, data: fields({ message: text, statusCode: number }) }),
}));

/** The configuration that the user passes in the environment, which is added to rather than replaced. */
const userConfig = z.looseObject({ mcp: z.looseObject({}).catch({}) });

function readToolUse({ part }: z.output<typeof toolUseEvent>): AgentEvent[] {
  const { status, input, output, error } = part.state;
  const denied = /rule which prevents|rejected permission/i.test(error);
  return [
    toolEvent(part.tool, input),
    { type: 'tool-result', text: output ?? error, failed: status === 'error', denied },
  ];
}

function readStepFinish({ part }: z.output<typeof stepFinishEvent>): AgentEvent[] {
  const { input, output, reasoning, cache } = part.tokens;
  const tokens = input + output + reasoning + cache.read + cache.write;
  const usage: AgentEvent = { type: 'usage', tokens, costUsd: part.cost };
  return part.reason === 'stop' ? [usage, { type: 'finished', ok: true }] : [usage];
}

function readError({ error }: z.output<typeof errorEvent>): AgentEvent[] {
  const status = error.name === 'ProviderAuthError' ? 401 : error.data.statusCode;
  return [failureEvent(classify(error.data.message, status))];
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
    const own = parseJsonAs(userConfig, env.OPENCODE_CONFIG_CONTENT ?? '');
    const config = {
      ...own,
      ...(!isFull && { permission: guarded }),
      mcp: { ...own?.mcp, ralphboard: { type: 'local', command: [mcp.file, ...mcp.args] } },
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
    switch (event.type) {
      case 'text':
        return [{ type: 'message', text: textEvent.parse(event).part.text }];
      case 'tool_use':
        return readToolUse(toolUseEvent.parse(event));
      case 'step_finish':
        return readStepFinish(stepFinishEvent.parse(event));
      case 'error':
        return readError(errorEvent.parse(event));
      default:
        return [];
    }
  },

  async login(run, env) {
    if (['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'OPENROUTER_API_KEY'].some((name) => env[name])) return 'key';
    const { stdout } = await run(['auth', 'list']);
    if (/oauth/i.test(stdout)) return 'subscription';
    return /\b0 credentials/.test(stdout) ? 'none' : 'unknown';
  },
} satisfies AgentDriver;

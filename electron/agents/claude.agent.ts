import { z } from 'zod';
import type { Denial } from '@shared/model/phase';
import type { RunFailure } from '@shared/model/run';
import { parseJsonAs } from '../formats/json-text';
import { eventOf, fields, flag, listOf, number, optionalNumber, text } from './fields';
import { commandDenial, commandRules } from './permissions';
import { classify, failureEvent, toolEvent, toolInput } from './reading';
import type { AgentDriver, AgentEvent, LaunchRequest } from './types';

const assistantEvent = eventOf(() => ({
  error: z.unknown().optional(),
  parent_tool_use_id: flag,
  message: fields({ content: listOf(fields({ type: text, text, name: text, input: toolInput })) }),
}));

/** A tool's output is either a string or a list of blocks. */
const toolOutput = z.union([z.string(), listOf(fields({ text })).transform(joinText)]);

const userEvent = eventOf(() => ({
  message: fields({ content: listOf(fields({ type: text, content: toolOutput.default(''), is_error: flag })) }),
}));

const systemEvent = eventOf(() => ({
  subtype: text,
  apiKeySource: text,
  claude_code_version: text,
  model: text,
  error: text,
  error_status: number,
}));

const rateLimitEvent = eventOf(() => ({ rate_limit_info: fields({ status: text, resetsAt: number }) }));

const permissionDenial = fields({ tool_name: text, tool_input: toolInput });

const resultEvent = eventOf(() => ({
  subtype: text,
  is_error: flag,
  result: text,
  errors: listOf(text),
  terminal_reason: text,
  api_error_status: number,
  total_cost_usd: optionalNumber,
  usage: fields({
    input_tokens: number,
    output_tokens: number,
    cache_read_input_tokens: number,
    cache_creation_input_tokens: number,
  }),
  permission_denials: listOf(permissionDenial),
}));

const authStatus = z.object({ loggedIn: flag, authMethod: text });

const EVERY_TOOL = ['Bash', 'Edit', 'Write', 'Read', 'NotebookEdit', 'WebFetch', 'WebSearch'];

function permissionArgs({ settings, commands }: LaunchRequest): string[] {
  const allowing = (rules: string[]): string[] => [
    '--permission-mode',
    'acceptEdits',
    '--allowedTools',
    'mcp__ralphboard',
    ...rules,
  ];
  if (settings.permissions === 'guarded') return allowing([...commandRules(commands), ...settings.allowedTools]);
  // Claude Code refuses to skip permissions as root, but accepts every tool being allowed by name.
  return process.getuid?.() === 0 ? allowing(EVERY_TOOL) : ['--dangerously-skip-permissions'];
}

function joinText(blocks: { text: string }[]): string {
  return blocks.map((block) => block.text).join('\n');
}

function readAssistant(event: z.output<typeof assistantEvent>): AgentEvent[] {
  const blocks = event.message.content;
  if (event.error) {
    const message = joinText(blocks);
    const isLogin = event.error === 'authentication_failed' || event.error === 'billing_error';
    return [isLogin ? failureEvent({ kind: 'auth', message }) : { type: 'note', text: message }];
  }
  return blocks.flatMap((block): AgentEvent[] => {
    if (block.type === 'tool_use') return [toolEvent(block.name, block.input)];
    if (block.type !== 'text') return [];
    // A subagent's words are not the agent's final message.
    return [{ type: event.parent_tool_use_id ? 'note' : 'message', text: block.text }];
  });
}

function readUser({ message }: z.output<typeof userEvent>): AgentEvent[] {
  return message.content
    .filter(({ type }) => type === 'tool_result')
    .map((block) => ({ type: 'tool-result', text: block.content, failed: block.is_error }));
}

function readSystem(event: z.output<typeof systemEvent>): AgentEvent[] {
  if (event.subtype === 'init') {
    const login = event.apiKeySource === 'none' ? 'your Claude login' : `the key in ${event.apiKeySource}`;
    return [{ type: 'note', text: `Claude Code ${event.claude_code_version}, ${event.model}, using ${login}` }];
  }
  if (event.subtype !== 'api_retry') return [];
  const message = `The API answered ${event.error_status || 'nothing'} (${event.error}).`;
  if (event.error_status === 401) return [failureEvent({ kind: 'auth', message })];
  return [{ type: 'note', text: `${message} Retrying.` }];
}

function readRateLimit({ rate_limit_info: limit }: z.output<typeof rateLimitEvent>): AgentEvent[] {
  if (limit.status !== 'rejected') return [];
  const resetsAt = limit.resetsAt * 1000;
  return [failureEvent({ kind: 'usage-limit', message: 'The usage limit is reached.', resetsAt })];
}

function failureOf(result: z.output<typeof resultEvent>): RunFailure {
  const message = result.result || result.errors.join(' ') || result.subtype;
  const isOverBudget = result.terminal_reason === 'budget_exhausted' || result.subtype === 'error_max_budget_usd';
  if (isOverBudget) return { kind: 'budget', message };
  const isApiError = result.terminal_reason === 'api_error' || result.api_error_status !== 0;
  if (isApiError) return classify(message, result.api_error_status);
  return { kind: /not logged in/i.test(message) ? 'auth' : 'crash', message };
}

function denialOf({ tool_name, tool_input }: z.output<typeof permissionDenial>): Denial {
  const action = toolEvent(tool_name, tool_input).text;
  return tool_name === 'Bash' ? commandDenial(action) : { action, rule: tool_name };
}

function readResult(result: z.output<typeof resultEvent>): AgentEvent[] {
  const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = result.usage;
  const tokens = input_tokens + output_tokens + cache_read_input_tokens + cache_creation_input_tokens;
  const denials = result.permission_denials.map((each): AgentEvent => ({ type: 'denied', denial: denialOf(each) }));
  const ending: AgentEvent[] = result.is_error
    ? [failureEvent(failureOf(result)), { type: 'finished', ok: false }]
    : [{ type: 'finished', ok: true, message: result.result }];
  return [...denials, { type: 'usage', tokens, costUsd: result.total_cost_usd ?? null }, ...ending];
}

export default {
  executable: 'claude',
  reportsCost: true,
  interruptFirst: true,
  installHint: 'npm install -g @anthropic-ai/claude-code',
  loginHint: 'Run `claude` in a terminal and use /login, or set ANTHROPIC_API_KEY.',

  launch(request) {
    const { executable, model, budgetUsd, mcp } = request;
    const servers = { mcpServers: { ralphboard: { command: mcp.file, args: mcp.args } } };
    return {
      file: executable,
      args: [
        ...['-p', '--output-format', 'stream-json', '--verbose', '--mcp-config', JSON.stringify(servers)],
        ...(model ? ['--model', model] : []),
        ...(budgetUsd === null ? [] : ['--max-budget-usd', String(Math.ceil(budgetUsd * 10_000) / 10_000)]),
        ...permissionArgs(request),
      ],
    };
  },

  read(event) {
    switch (event.type) {
      case 'assistant':
        return readAssistant(assistantEvent.parse(event));
      case 'user':
        return readUser(userEvent.parse(event));
      case 'system':
        return readSystem(systemEvent.parse(event));
      case 'rate_limit_event':
        return readRateLimit(rateLimitEvent.parse(event));
      case 'result':
        return readResult(resultEvent.parse(event));
      default:
        return [];
    }
  },

  async login(run, env) {
    const { stdout } = await run(['auth', 'status']);
    const status = parseJsonAs(authStatus, stdout);
    if (!status) return 'unknown';
    if (!status.loggedIn) return 'none';
    return !env.ANTHROPIC_API_KEY && /oauth|claude\.ai/i.test(status.authMethod) ? 'subscription' : 'key';
  },
} satisfies AgentDriver;

import type { RunFailure } from '@shared/run';
import { commandDenial, commandRules } from './permissions';
import { classify, failureEvent, number, object, objects, parseObject, sum, text, toolEvent } from './reading';
import type { AgentDriver, AgentEvent, Json, LaunchRequest } from './types';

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

const resultText = (content: unknown): string =>
  text(content) ||
  objects(content)
    .map((block) => text(block.text))
    .join('\n');

function readAssistant(event: Json): AgentEvent[] {
  const blocks = objects(object(event.message).content);
  if (event.error) {
    const message = resultText(blocks);
    const isLogin = event.error === 'authentication_failed' || event.error === 'billing_error';
    return [isLogin ? failureEvent({ kind: 'auth', message }) : { type: 'note', text: message }];
  }
  return blocks.flatMap((block): AgentEvent[] => {
    if (block.type === 'tool_use') return [toolEvent(text(block.name), object(block.input))];
    if (block.type !== 'text') return [];
    // A subagent's words are not the agent's final message.
    return [{ type: event.parent_tool_use_id ? 'note' : 'message', text: text(block.text) }];
  });
}

function readSystem(event: Json): AgentEvent[] {
  if (event.subtype === 'init') {
    const login = event.apiKeySource === 'none' ? 'your Claude login' : `the key in ${text(event.apiKeySource)}`;
    return [
      { type: 'note', text: `Claude Code ${text(event.claude_code_version)}, ${text(event.model)}, using ${login}` },
    ];
  }
  if (event.subtype !== 'api_retry') return [];
  const message = `The API answered ${number(event.error_status) || 'nothing'} (${text(event.error)}).`;
  return [
    event.error_status === 401
      ? failureEvent({ kind: 'auth', message })
      : { type: 'note', text: `${message} Retrying.` },
  ];
}

function failureOf(result: Json): RunFailure {
  const message =
    text(result.result) || (Array.isArray(result.errors) ? result.errors.join(' ') : text(result.subtype));
  if (result.terminal_reason === 'budget_exhausted' || result.subtype === 'error_max_budget_usd')
    return { kind: 'budget', message };
  return result.terminal_reason === 'api_error' || result.api_error_status
    ? classify(message, number(result.api_error_status))
    : { kind: /not logged in/i.test(message) ? 'auth' : 'crash', message };
}

function readResult(result: Json): AgentEvent[] {
  const usage = object(result.usage);
  const tokens = sum(
    usage.input_tokens,
    usage.output_tokens,
    usage.cache_read_input_tokens,
    usage.cache_creation_input_tokens,
  );
  const denials = objects(result.permission_denials).map(({ tool_name, tool_input }): AgentEvent => {
    const tool = toolEvent(text(tool_name), object(tool_input));
    const action = tool.type === 'tool' ? tool.text : '';
    return { type: 'denied', denial: tool_name === 'Bash' ? commandDenial(action) : { action, rule: text(tool_name) } };
  });
  return [
    ...denials,
    { type: 'usage', tokens, costUsd: typeof result.total_cost_usd === 'number' ? result.total_cost_usd : null },
    ...(result.is_error ? [failureEvent(failureOf(result))] : []),
    result.is_error ? { type: 'finished', ok: false } : { type: 'finished', ok: true, message: text(result.result) },
  ];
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
        return readAssistant(event);
      case 'user':
        return objects(object(event.message).content)
          .filter(({ type }) => type === 'tool_result')
          .map((block) => ({ type: 'tool-result', text: resultText(block.content), failed: block.is_error === true }));
      case 'system':
        return readSystem(event);
      case 'rate_limit_event': {
        const { status, resetsAt } = object(event.rate_limit_info);
        const failure = {
          kind: 'usage-limit',
          message: 'The usage limit is reached.',
          resetsAt: number(resetsAt) * 1000,
        } as const;
        return status === 'rejected' ? [{ type: 'failure', failure }] : [];
      }
      case 'result':
        return readResult(event);
      default:
        return [];
    }
  },

  async login(run, env) {
    const status = parseObject((await run(['auth', 'status'])).stdout);
    if (!status) return 'unknown';
    if (!status.loggedIn) return 'none';
    return !env.ANTHROPIC_API_KEY && /oauth|claude\.ai/i.test(text(status.authMethod)) ? 'subscription' : 'key';
  },
} satisfies AgentDriver;

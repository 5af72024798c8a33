import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { parseJsonAs } from '../formats/json-text';
import { homeOf, type Env } from '../runners/environment';
import { resource } from '../support/installation';
import { eventOf, fields, listOf, number, optionalText, text } from './fields';
import type { Guard } from './command-rules';
import { packageFolders, withGitInFolder } from './permissions';
import { classify, failureEvent, toolEvent, toolInput } from './reading';
import type { AgentDriver, AgentEvent, Needs } from './types';

const textEvent = eventOf(() => ({ part: fields({ text }) }));

const stepStartEvent = eventOf(() => ({ sessionID: text }));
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
  error: fields({ name: text, data: fields({ message: text, statusCode: number, responseBody: text }) }),
}));

/** The configuration that the user passes in the environment, which is added to rather than replaced. */
const userConfig = z.looseObject({ mcp: z.looseObject({}).catch({}), plugin: listOf(z.unknown()) });

/** A variable before a command counts as part of its text, and a wildcard there would match any command. */
const USUAL_VARIABLES = ['CI=1', 'CI=true', 'NODE_ENV=test', 'NO_COLOR=1'];

/** Anything left at "ask" would end the run silently, so everything is either allowed or denied. */
function permissionsFor({ commands, worktree, scratch }: Guard): object {
  const only = (patterns: string[]): object =>
    Object.fromEntries([['*', 'deny'], ...patterns.map((pattern) => [pattern, 'allow'])]);
  const prefixes = [
    ...withGitInFolder(commands, worktree).map((command) => `${command} `),
    ...USUAL_VARIABLES.flatMap((variable) => commands.map((command) => `${variable} ${command} `)),
    ...packageFolders(commands),
  ];
  return {
    ...{ read: 'allow', edit: 'allow', doom_loop: 'allow', webfetch: 'deny' },
    external_directory: only([`${scratch}/*`]),
    bash: only(prefixes.map((prefix) => `${prefix}*`)),
  };
}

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
  const { message, responseBody } = error.data;
  // OpenAI's words for an empty account are Google's for a daily limit. Only the code tells them apart.
  return [
    failureEvent(
      responseBody.includes('insufficient_quota') ? { kind: 'billing', message } : classify(message, status),
    ),
  ];
}

/** The hosts of the providers that need no address of their own in its settings. */
const PROVIDERS: Record<string, string[]> = {
  anthropic: ['api.anthropic.com', 'console.anthropic.com'],
  openai: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'],
  google: ['generativelanguage.googleapis.com'],
  openrouter: ['openrouter.ai'],
  'github-copilot': ['api.githubcopilot.com'],
  deepseek: ['api.deepseek.com'],
  groq: ['api.groq.com'],
  mistral: ['api.mistral.ai'],
  xai: ['api.x.ai'],
};

function needs(env: Env, { model, kept }: { model: string; kept?: string }): Needs {
  const folder = (variable: string, usual: string): string =>
    join(env[variable] || join(homeOf(env), usual), 'opencode');
  const [config, data] = [folder('XDG_CONFIG_HOME', '.config'), folder('XDG_DATA_HOME', '.local/share')];
  const [named = ''] = model.split('/');
  // With no model named it takes the one that was used last, which may be any provider's.
  const providers = named ? [named] : Object.keys(PROVIDERS);
  const prefixes = ['opencode', ...providers, ...(providers.includes('google') ? ['gemini'] : [])];
  return {
    folders: [
      { path: config, fresh: /^(?:\.gitignore|package(?:-lock)?\.json|bun\.lock)$/ },
      { path: data, state: ['auth.json'], fresh: /^(?:log|snapshot|storage|tool-output|repos|.*\.db.*)$/ },
      { path: folder('XDG_STATE_HOME', '.local/state'), fresh: /^locks$/ },
    ],
    privateFiles: [data],
    loginVariables: new RegExp(`^(?:${prefixes.map((name) => name.replace(/\W/g, '_')).join('|')})_`, 'i'),
    hosts: ['opencode.ai', '*.opencode.ai', 'models.dev', ...providers.flatMap((name) => PROVIDERS[name] ?? [])],
    addresses: {
      variables: /^OPENCODE_CONFIG_CONTENT$/,
      files: [join(config, 'opencode.json'), join(config, 'opencode.jsonc'), env.OPENCODE_CONFIG ?? ''],
    },
    // Its usual database has the conversations of all the user's work. This one has those of one worktree.
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1', ...(kept && { OPENCODE_DB: join(kept, 'opencode.db') }) },
  };
}

export default {
  executable: 'opencode',
  reportsCost: true,
  installHint: 'npm install -g opencode-ai',
  loginHint: 'Run `opencode auth login` in a terminal.',
  needs,

  launch({ executable, model, effort, guard, mcp, env, pictures }) {
    const own = parseJsonAs(userConfig, env.OPENCODE_CONFIG_CONTENT ?? '');
    const config = {
      ...own,
      ...(guard && { permission: permissionsFor(guard) }),
      mcp: { ...own?.mcp, ralphboard: { type: 'local', command: [mcp.file, ...mcp.args] } },
      plugin: [...(own?.plugin ?? []), pathToFileURL(resource('opencode-subagents.mjs')).href],
    };
    return {
      file: executable,
      args: [
        // A title spares a model request whose cost would go unreported.
        ...['run', ...pictures.flatMap((path) => ['-f', path]), '--format', 'json', '--title', 'Ralphboard'],
        ...(model ? ['-m', model] : []),
        ...(effort ? ['--variant', effort] : []),
        ...(guard ? [] : ['--auto']),
      ],
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    };
  },

  resume: (id, { model }) => ['--session', id, ...(model ? ['-m', model] : [])],

  read(event) {
    switch (event.type) {
      case 'step_start':
        return [{ type: 'thread', id: stepStartEvent.parse(event).sessionID }];
      case 'text':
        return [{ type: 'message', text: textEvent.parse(event).part.text }];
      case 'tool_use':
        return readToolUse(toolUseEvent.parse(event));
      case 'step_finish':
        return readStepFinish(stepFinishEvent.parse(event));
      case 'subagent_step_finish':
        return readStepFinish(stepFinishEvent.parse(event)).filter(({ type }) => type === 'usage');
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

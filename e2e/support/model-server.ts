import { once } from 'node:events';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { root, type Board } from './board';

export const MODELS = {
  claude: 'sonnet',
  codex: 'gpt-5.5',
  gemini: 'gemini-2.5-pro',
  opencode: 'anthropic/claude-sonnet-4-5',
};

export const CLAIM = { say: 'It is done.\n<promise>COMPLETE</promise>' };

/** One turn of the scripted model. A conversation's nth turn is the one after n tool results. */
export type Turn =
  | { say: string }
  | { run: string }
  | { write: string; text: string }
  | { tool: string; input: object; namespace?: string }
  | { fail: 'login' | 'limit' | 'overload' | 'billing'; resetsIn?: number };

const events = (list) =>
  list.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('');
const inSeconds = (seconds = 3600) => Math.ceil(Date.now() / 1000) + seconds;
const asShell = (turn) => turn.run ?? `printf %s '${turn.text}' > ${turn.write}`;

const anthropic = {
  route: /\/messages(\?|$)/,
  results: (body) => body.messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_result'),
  failure({ fail, resetsIn }) {
    const [status, type] = {
      login: [401, 'authentication_error'],
      limit: [429, 'rate_limit_error'],
      overload: [529, 'overloaded_error'],
      billing: [400, 'invalid_request_error'],
    }[fail];
    const prefix = 'anthropic-ratelimit-unified';
    const limit = {
      'retry-after': '3600',
      [`${prefix}-status`]: 'rejected',
      [`${prefix}-reset`]: inSeconds(resetsIn),
      [`${prefix}-representative-claim`]: 'five_hour',
    };
    const message = fail === 'billing' ? 'Your credit balance is too low to access the Anthropic API.' : type;
    return { status, headers: fail === 'limit' ? limit : {}, body: { type: 'error', error: { type, message } } };
  },
  stream(turn, body, id) {
    const isOpencode = body.tools?.some(({ name }) => name === 'bash');
    let [name, input] = [turn.tool, turn.input];
    if (turn.write && !isOpencode) [name, input] = ['Write', { file_path: turn.write, content: turn.text }];
    else if (turn.run || turn.write)
      [name, input] = [isOpencode ? 'bash' : 'Bash', { command: asShell(turn), description: 'A step' }];
    const usage = { input_tokens: 900, output_tokens: 100 };
    return events([
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, content: [], usage },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: name ? { type: 'tool_use', id: `toolu_${id}`, name, input: {} } : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: name
          ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
          : { type: 'text_delta', text: turn.say },
      },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]);
  },
};

const openai = {
  route: /\/responses$/,
  results: (body) => body.input.filter(({ type }) => type === 'function_call_output'),
  failure({ fail }) {
    const [status, code] = {
      login: [401, 'invalid_api_key'],
      limit: [429, 'usage_limit_reached'],
      billing: [429, 'insufficient_quota'],
    }[fail];
    return { status, body: { error: { type: code, code, message: code, plan_type: 'plus', resets_at: inSeconds() } } };
  },
  stream(turn, _body, id) {
    const item = turn.say
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: turn.say }] }
      : {
          type: 'function_call',
          call_id: `call_${id}`,
          name: turn.tool ?? 'exec_command',
          namespace: turn.namespace,
          arguments: JSON.stringify(turn.input ?? { cmd: asShell(turn) }),
        };
    const response = { id: `resp_${id}`, usage: { input_tokens: 900, output_tokens: 100, total_tokens: 1000 } };
    return events([
      { type: 'response.created', response },
      { type: 'response.output_item.done', output_index: 0, item: { id: `item_${id}`, ...item } },
      { type: 'response.completed', response },
    ]);
  },
};

const google = {
  route: /streamGenerateContent/,
  results: (body) => body.contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse),
  failure({ fail }) {
    const daily = {
      '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
      violations: [{ quotaId: 'RequestsPerDay' }],
    };
    // Google words a daily limit as OpenAI words an empty account.
    const message = 'You exceeded your current quota, please check your plan and billing details.';
    const error = {
      login: { code: 401, status: 'UNAUTHENTICATED', message: 'API key not valid' },
      limit: { code: 429, status: 'RESOURCE_EXHAUSTED', message, details: [daily] },
      billing: { code: 403, status: 'PERMISSION_DENIED', message: 'This API method requires billing to be enabled.' },
    }[fail];
    return { status: error.code, body: { error } };
  },
  stream(turn) {
    const functionCall = turn.write
      ? { name: 'write_file', args: { file_path: turn.write, content: turn.text } }
      : { name: turn.tool ?? 'run_shell_command', args: turn.input ?? { command: turn.run } };
    const content = { role: 'model', parts: [turn.say ? { text: turn.say } : { functionCall }] };
    const usageMetadata = { promptTokenCount: 900, candidatesTokenCount: 100, totalTokenCount: 1000 };
    return events([{ candidates: [{ content, finishReason: 'STOP' }], usageMetadata }]);
  },
};

function pointAgentsAt(board: Board, url: string) {
  Object.assign(board.env, {
    PATH: [join(root, 'e2e', 'agent-clis', 'node_modules', '.bin'), board.env.PATH].join(delimiter),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    CODEX_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: 'dummy',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      share: 'disabled',
      provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
    }),
  });
  const codex = [
    'check_for_update_on_startup = false',
    'model_provider = "scripted"',
    'analytics.enabled = false',
    // The tests' folders are in /tmp, all of which its sandbox would otherwise let it write.
    'sandbox_workspace_write.exclude_slash_tmp = true',
    '[model_providers.scripted]',
  ];
  const provider = [
    'name = "scripted"',
    `base_url = "${url}/v1"`,
    'env_key = "CODEX_API_KEY"',
    'wire_api = "responses"',
  ];
  const gemini = {
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  };
  const settings = {
    '.codex/config.toml': [...codex, ...provider].join('\n'),
    '.gemini/settings.json': JSON.stringify(gemini),
    // opencode fetches a plugin package at its first start. This keeps that on loopback too.
    '.npmrc': `registry=${url}\n`,
  };
  board.write(settings, board.env.HOME);
}

/** Serves a scripted model on loopback, and points the real agent CLIs at it. `script` gets each request as text. */
export async function scriptModel(board: Board, script: (request: string) => Turn[]) {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const text = (await buffer(request)).toString();
    const api = [anthropic, openai, google].find(({ route }) => request.method === 'POST' && route.test(request.url));
    if (!api) return void response.writeHead(404, { 'content-type': 'application/json' }).end('{}');
    const body = JSON.parse(text);
    const turns = script(text);
    // Requests that offer no tools ask for titles and the like.
    const turn =
      body.tools?.length || 'fail' in turns[0] ? (turns[api.results(body).length] ?? turns.at(-1)) : { say: 'Fine.' };
    const id = requests.push(text);
    if (!('fail' in turn))
      return void response.writeHead(200, { 'content-type': 'text/event-stream' }).end(api.stream(turn, body, id));
    const failure = api.failure(turn);
    response
      .writeHead(failure.status, { 'content-type': 'application/json', ...failure.headers })
      .end(JSON.stringify(failure.body));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  pointAgentsAt(board, `http://127.0.0.1:${server.address().port}`);
  return requests;
}

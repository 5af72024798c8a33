import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { Board } from './board';

const PAGE = 100;
export const REPO = 'http://github.localhost/acme/widget';
const API = 'http://api.github.localhost';

/** As much of GitHub's API as the real `gh` needs, on loopback, with a bare repository as its git side. */
export async function scriptGitHub(board: Board) {
  const state = {
    pulls: [],
    issues: [],
    remote: board.addRemote(),
    /** The check runs of a commit, each with the `log` of its job. */
    ci: (() => []) as (commit: string) => object[],
    permissions: {},
    /** In seconds. Until then every request is refused. */
    limitedUntil: 0,
    requests: 0,
  };
  const repository = {
    id: 'R',
    name: 'widget',
    url: REPO,
    owner: { login: 'acme' },
    viewerPermission: 'WRITE',
    defaultBranchRef: { name: 'main' },
    hasIssuesEnabled: true,
  };
  const logs = new Map();

  function standing({ state: status, baseRefName, headRefName, mergeable = 'MERGEABLE' }) {
    const headRefOid = board.gitIn(
      state.remote,
      'for-each-ref',
      '--format=%(objectname)',
      `refs/heads/${headRefName.split(':').at(-1)}`,
    );
    return { state: status, baseRefName, headRefOid, mergeable, updatedAt: new Date().toISOString() };
  }

  function graphql({ query, variables }) {
    if (query.includes('createPullRequest')) {
      const number = state.pulls.length + 1;
      const written = { reviews: [], lines: [], talk: [] };
      state.pulls.push({ ...variables.input, ...written, number, state: 'OPEN', url: `${REPO}/pull/${number}` });
      return { createPullRequest: { pullRequest: { id: 'P', url: state.pulls.at(-1).url } } };
    }
    if (query.includes('PullRequestByNumber'))
      return { repository: { pullRequest: standing(state.pulls[variables.pr_number - 1]) } };
    if (query.includes('pullRequests(')) return { repository: { pullRequests: { nodes: [] } } };
    if (query.includes('IssueList')) {
      const start = Number(variables.endCursor ?? 0);
      const nodes = state.issues
        .slice(start, start + PAGE)
        .map((issue) => ({ ...issue, url: `${REPO}/issues/${issue.number}` }));
      const pageInfo = { hasNextPage: start + PAGE < state.issues.length, endCursor: String(start + PAGE) };
      return { repository: { hasIssuesEnabled: true, issues: { totalCount: state.issues.length, nodes, pageInfo } } };
    }
    return query.includes('RepositoryNetwork') ? { viewer: { login: 'acme' }, repo_000: repository } : { repository };
  }

  function checkRuns(commit: string) {
    const runs = state
      .ci(commit)
      .map((run, index) => ({ id: logs.size + index, app: { slug: 'github-actions' }, ...run }));
    for (const { id, log } of runs) logs.set(id, log);
    return runs;
  }

  const labelled = (label: string) =>
    state.issues
      .filter(({ labels }) => labels?.includes(label))
      .map((issue) => ({ ...issue, html_url: `${REPO}/issues/${issue.number}` }));

  /** A `list` is served a page at a time, under `key` if it has one. */
  const routes: [RegExp, (part: string, url: URL, body: object) => object][] = [
    [/^issues$/, (_, url) => ({ list: labelled(url.searchParams.get('labels')) })],
    [/^commits\/(\w+)\/check-runs$/, (commit) => ({ key: 'check_runs', list: checkRuns(commit) })],
    [/^commits\/(\w+)\/status$/, () => ({ key: 'statuses', list: [] })],
    [/^actions\/jobs\/(\d+)\/logs$/, (id) => ({ text: logs.get(Number(id)) })],
    [/^pulls\/(\d+)\/reviews$/, (number) => ({ list: state.pulls[number - 1].reviews })],
    [/^pulls\/(\d+)\/comments$/, (number) => ({ list: state.pulls[number - 1].lines })],
    [/^issues\/(\d+)\/comments$/, (number) => ({ list: state.pulls[number - 1].talk })],
    [
      /^pulls\/(\d+)$/,
      (number, _, { base }) => ({ value: Object.assign(state.pulls[number - 1], { baseRefName: base }) }),
    ],
    [/^collaborators\/(.+)\/permission$/, (user) => ({ value: { permission: state.permissions[user] ?? 'read' } })],
  ];

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, API);
    const body = request.method === 'GET' ? {} : await json(request);
    const send = (status: number, value: unknown, headers = {}) =>
      void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    if (url.pathname === '/rate_limit')
      return send(200, { resources: { core: { remaining: 0, reset: state.limitedUntil } } });
    state.requests++;
    if (state.limitedUntil * 1000 > Date.now()) return send(403, { message: 'API rate limit exceeded for user ID 1.' });
    if (url.pathname === '/graphql') return send(200, { data: graphql(body) });

    const path = url.pathname.replace('/repos/acme/widget/', '');
    const [pattern, route] = routes.find(([each]) => each.test(path)) ?? [];
    if (!route) return send(404, { message: 'Not Found' });
    const { list, key, text, value } = route(pattern.exec(path)[1], url, body);
    if (text) return void response.writeHead(200, { 'content-type': 'text/plain' }).end(text);
    if (!list) return send(200, value);
    const page = Number(url.searchParams.get('page') ?? 1);
    const entries = list.slice((page - 1) * PAGE, page * PAGE);
    url.searchParams.set('page', String(page + 1));
    send(200, key ? { [key]: entries } : entries, page * PAGE < list.length ? { link: `<${url}>; rel="next"` } : {});
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');

  // gh speaks plain HTTP to the host github.localhost, and this proxy setting sends all of it to the server above.
  const proxy = `http://127.0.0.1:${server.address().port}`;
  Object.assign(board.env, {
    GH_HOST: 'github.localhost',
    GH_TOKEN: 'dummy',
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    GH_NO_UPDATE_NOTIFIER: '1',
  });
  board.git('remote', 'add', 'github', `${REPO}.git`);
  board.write({ '.config/gh/config.yml': 'version: "1"\n' }, join(board.env.HOME));
  return state;
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { Board } from './board';

const PAGE = 100;
const REPO = 'http://github.localhost/acme/widget';

/** As much of GitHub's API as the real `gh` needs, on loopback, with a bare repository as its git side. */
export async function scriptGitHub(board: Board) {
  const state = { pulls: [], issues: [], remote: board.addRemote() };
  const repository = {
    id: 'R',
    name: 'widget',
    owner: { login: 'acme' },
    viewerPermission: 'WRITE',
    defaultBranchRef: { name: 'main' },
    hasIssuesEnabled: true,
  };

  function answer({ query, variables }) {
    if (query.includes('createPullRequest')) {
      const number = state.pulls.length + 1;
      state.pulls.push({ ...variables.input, number, state: 'OPEN', url: `${REPO}/pull/${number}` });
      return { createPullRequest: { pullRequest: { id: 'P', url: state.pulls.at(-1).url } } };
    }
    if (query.includes('PullRequestByNumber'))
      return { repository: { pullRequest: { state: state.pulls[variables.pr_number - 1].state } } };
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

  const server = createServer(async (request, response) => {
    const data = request.method === 'POST' ? answer(await json(request)) : {};
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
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

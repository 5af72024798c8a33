import { join } from 'node:path';
import { allAtRest, card, obeying } from './support/chains';
import { REPO, scriptGitHub } from './support/github';
import { expect, test } from './support/window';

const by = (login: string, id: number, body: string, fields = {}) => ({
  id,
  body,
  user: { login },
  author_association: 'MEMBER',
  ...fields,
});

/** Commits to a branch of the remote, as somebody else would. */
function commitThere(board, remote: string, command: string) {
  const clone = join(board.scratch, `clone ${Date.now()}`);
  board.git('clone', '--quiet', remote, clone);
  board.shell(`${command}; git add -A; git commit -qm Theirs; git push -q`, clone);
}

test('failed CI, a review and a conflict go back into the loop, and each fix is pushed', async ({ board, ui }) => {
  const github = await scriptGitHub(board);
  const filesThere = (ref: string) => board.gitIn(github.remote, 'ls-tree', '--name-only', ref);
  const passing = Array.from({ length: 100 }, (_, index) => ({ name: `job ${index}`, conclusion: 'success' }));
  const log =
    '2030-01-01T00:00:00.0000000Z RUN: touch fixed.txt\n2030-01-01T00:00:01.0000000Z ##[error]Exit code 1\nClearing up';
  github.ci = (commit) => [
    ...passing,
    { name: 'lint', log, conclusion: filesThere(commit).includes('fixed') ? 'success' : 'failure' },
  ];
  await board.project(obeying, '--check=true', '--run-until=pr');
  const id = await card(board, 'Followed', 'RUN: echo mine > both.txt\nRESOLVE: echo ours > both.txt');
  const ciOf = ({ evidence }) => evidence.proofs.find(({ kind }) => kind === 'ci')?.status;
  const task = await board.after('start', id);
  expect([task.following, ciOf(task), filesThere(task.branch)]).toEqual([
    true,
    'passed',
    'README.md\nboth.txt\nfixed.txt',
  ]);
  expect(board.calls()[1].prompt).toContain(
    'CI fails in `lint`.\n\n`lint`:\n\n```\nRUN: touch fixed.txt\n##[error]Exit code 1\n```',
  );

  const [pull] = github.pulls;
  github.permissions = { maintainer: 'write' };
  pull.lines = [by('maintainer', 1, 'RUN: touch asked.txt', { path: 'both.txt', line: 1 })];
  pull.talk = [by('reader', 2, 'RUN: touch unasked.txt')];
  pull.reviews = [by('maintainer', 3, '', { state: 'APPROVED' })];
  pull.lines.push(by('maintainer', 4, 'An unasked nit', { pull_request_review_id: 3 }));
  expect(JSON.stringify(await board.wait(id)), 'what an agent can read of the board').not.toContain('unasked');
  expect(await board.ok('comments', id)).toMatchObject([
    { place: 'both.txt:1', isSent: true },
    { isApproval: true, isSent: false },
    { mayWrite: false, isSent: false },
  ]);
  expect(filesThere(task.branch)).toMatch(/^asked/m);

  commitThere(board, github.remote, 'echo theirs > both.txt');
  Object.defineProperty(pull, 'mergeable', {
    get: () => (board.gitIn(github.remote, 'rev-list', `${task.branch}..main`) ? 'CONFLICTING' : 'MERGEABLE'),
  });
  expect(await board.wait(id)).toMatchObject({ verified: true, problem: null });
  expect(board.gitIn(github.remote, 'show', `${task.branch}:both.txt`)).toBe('ours');
  expect(board.calls().filter(({ prompt }) => prompt.includes('unasked'))).toEqual([]);

  github.limitedUntil = Math.ceil(Date.now() / 1000) + 3600;
  expect((await board.show(id)).notices[0].message).toContain("GitHub's rate limit is spent");
  const asked = github.requests;
  await board.show(id);
  expect(github.requests).toBe(asked);

  await ui.open();
  await ui.select('Followed');
  await expect(ui.card('Followed')).toContainText(/PR followed.*CI passed.*2 new comments/s);
  await expect(ui.button('Send to the agent')).toHaveCount(2);
  await ui.look('followed');
  await ui.button('Send to the agent').last().click();
  await expect.poll(() => filesThere(task.branch)).toContain('unasked.txt');
  await ui.menu('Followed', 'Stop following');
  await expect(ui.card('Followed')).toContainText('PR open');
});

test('pull requests are stacked, and the upper one moves to the base when the lower is squashed', async ({ board }) => {
  const github = await scriptGitHub(board);
  await board.project(obeying, '--check=true', '--stack');
  const [low, side] = [
    await card(board, 'Low', 'RUN: echo 1 > a.txt'),
    await card(board, 'Side', 'RUN: touch side.txt'),
  ];
  const high = await card(board, 'High', 'RUN: echo 2 >> a.txt', '--after', low);
  const both = await card(board, 'Both', 'RUN: touch both.txt', '--after', low, '--after', side);
  await board.ok('start', '--all');
  await allAtRest(board, high, both);
  expect(await board.refused('pr', high)).toContain('"Low", which has no pull request');
  const [{ branch }] = await board.ok('pr', high, both, side, low);
  const pullOf = (title: string) => github.pulls.find((pull) => pull.title === title);
  const shown = ({ baseRefName, headRefName }) =>
    board.gitIn(github.remote, 'diff', '--name-only', `${baseRefName}...${headRefName}`);
  expect([pullOf('Low').baseRefName, pullOf('High').baseRefName, shown(pullOf('Both'))]).toEqual([
    'main',
    branch,
    'both.txt',
  ]);
  expect(pullOf('High').body).toContain(`on top of ${pullOf('Low').url}`);

  commitThere(board, github.remote, `git merge -q --squash origin/${branch}`);
  pullOf('Low').state = 'MERGED';
  expect(await allAtRest(board, low, high, both)).toMatchObject([
    { merged: true },
    { verified: true, stackedOn: [] },
    { problem: null },
  ]);
  expect([pullOf('High').baseRefName, shown(pullOf('High')), shown(pullOf('Both'))]).toEqual([
    'main',
    'a.txt',
    'both.txt',
  ]);
});

test('from a fork the pull request names its owner, and a label brings more than a thousand issues', async ({
  board,
}) => {
  const github = await scriptGitHub(board);
  const fork = 'http://github.localhost/me/widget.git';
  board.git('remote', 'rename', 'github', 'upstream');
  board.git('remote', 'set-url', 'origin', fork);
  board.git('config', `url.${github.remote}.pushInsteadOf`, fork);
  board.git('config', 'branch.main.remote', 'upstream');
  await board.project();
  const { branch, pullRequest } = await board.ok('pr', (await board.quick()).id);
  expect([github.pulls[0].headRefName, pullRequest.url]).toEqual([`me:${branch}`, `${REPO}/pull/1`]);

  const issue = (number: number) => ({ number, title: `Issue ${number}`, body: null, labels: ['good one'] });
  github.issues = [
    ...Array.from({ length: 1050 }, (_, index) => issue(index + 1)),
    { ...issue(2000), labels: [] },
    { ...issue(2001), pull_request: {} },
  ];
  expect((await board.ok('import-issues', '--label', 'good one')).added).toHaveLength(1050);
});

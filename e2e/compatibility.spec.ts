import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { connectRemotely } from '../electron/host/client';
import { checkedReply } from '../electron/machines/messages';
import { Home } from '../electron/support/home';
import { expect, test, type Board } from './support/board';
import { everything, FIXTURES, installAgents, PLACE, relocate } from './support/fixtures';

const EVERY_STATE = {
  'At the gate': ['approve'],
  Split: ['approve'],
  Asks: ['resume'],
  Denied: ['resume', '--allow'],
  Untrusted: ['resume', '--yes'],
  Researched: ['task move', 'building'],
  'Over budget': ['resume'],
  Retried: ['resume'],
  'A PRD': ['resume'],
  'An implemented PRD': ['resume'],
  'A design': ['accept', '1'],
  'Mid-build': ['resume'],
  'A list': ['resume'],
  Queued: ['resume'],
  'Mid-conflict': ['resume'],
  Rewound: ['resume'],
  Cancelled: ['resume'],
  Deleted: ['task restore'],
  'Marked done': ['merge'],
  'In review': ['merge'],
  Waits: ['task show'],
};

/** For each fixture, the commands that take each of its cards to verified work. */
const FINISHING = {
  'format-1': {
    'At the gate': ['approve'],
    Split: ['approve'],
    Asks: ['resume'],
    'A PRD': ['resume'],
    Deleted: ['task restore'],
    'In review': ['merge'],
  },
  'format-1-every-state': EVERY_STATE,
  'format-6': { ...EVERY_STATE, Stacked: ['verify'], Attached: ['verify'], 'On a spare': ['merge'] },
};

/** Unpacks a fixture, and returns what the version that made it showed of it. */
function unpack(board: Board, name: string) {
  rmSync(board.repo, { recursive: true });
  execFileSync('tar', ['-xzf', join(FIXTURES, name, 'folder.tar.gz'), '--no-same-owner', '-C', board.scratch]);
  relocate(board, PLACE, board.scratch);
  installAgents(board, { finishes: true });
  return JSON.parse(readFileSync(join(FIXTURES, name, 'expected.json'), 'utf8').replaceAll(PLACE, board.scratch));
}

const byTitle = (tasks) => Object.fromEntries(tasks.map((task) => [task.title, task]));

test('every fixture is tested', () => {
  expect(readdirSync(FIXTURES).sort()).toEqual(Object.keys(FINISHING).sort());
});

for (const [name, finishing] of Object.entries(FINISHING)) {
  test(`the data folder ${name} opens whole, and its work can be finished`, async ({ board }) => {
    test.setTimeout(240_000);
    const expected = unpack(board, name);
    // The words of these stops are not stored: they follow the limits, or are written as the folder opens.
    for (const { stop, branch } of expected.tasks) {
      if (['budget', 'max-iterations'].includes(stop?.reason)) delete stop.message;
      if (stop?.reason === 'interrupted' && !branch)
        stop.message = 'Ralphboard stopped while this was waiting for its turn.';
    }
    expect(await everything(board)).toMatchObject(expected);

    const tasks = byTitle(expected.tasks);
    for (const [title, [command, ...args]] of Object.entries(finishing))
      expect(await board.after(command, tasks[title].id, ...args), title).toMatchObject({ verified: true, stop: null });
  });
}

test('format 1 keeps what was granted, chosen, saved and left unfinished', async ({ board }) => {
  const tasks = byTitle(unpack(board, 'format-1-every-state').tasks);
  expect((await board.show(tasks['Over budget'].id)).limits.budget).toEqual({ used: 2, cap: 2 });
  expect((await board.show(tasks.Retried.id)).limits.iterations).toEqual({ used: 2, cap: 2 });
  expect((await board.after('approve', tasks.Split.id)).merged).toBe(true);

  await board.ok('rewind', tasks.Rewound.id, 'undo');
  expect(board.files(tasks.Rewound.branch)).toContain(`${tasks.Rewound.id}-2.txt`);
  for (const title of ['Mid-build', 'A list', 'Mid-conflict']) await board.after('resume', tasks[title].id);
  expect(board.files(tasks['Mid-build'].branch)).toContain('unsaved-work.txt');
  expect(board.files(tasks['A list'].branch)).toEqual(expect.arrayContaining(['unsaved-T1.txt', 'unsaved-T2.txt']));
  expect(board.git('log', '--merges', '--format=%s', tasks['Mid-conflict'].branch)).toContain('Merge main');
});

test('what a host says of cards in every state passes the checks of another machine, whole', async ({ board }) => {
  const { tasks, projects } = unpack(board, 'format-1-every-state');
  await board.ok('status');
  const connection = await connectRemotely(new Home(board.home).socket);
  const about = (methods: string, params: object) => methods.split(' ').map((method) => [method, params]);
  const asked = [
    ...about('app.overview app.status app.agents app.doctor app.spending app.storage app.freeable project.tasks', {}),
    ['app.report', { since: 0 }],
    ...about('project.cards project.shared project.unmatched import.find', { project: projects[0].id }),
    ...tasks.flatMap(({ id }) => about('task.detail plan.show changes.list saved.list task.position', { id })),
  ];
  const answered = new Set();
  for (const [method, params] of asked) {
    const reply = await connection.request(method, params);
    const opened = ({ ok, value }) => (ok && method === 'project.cards' ? JSON.parse(value) : value);
    expect(opened(checkedReply('box', method, reply)), method).toEqual(opened(reply));
    if (reply.ok) answered.add(method);
  }
  connection.close();
  expect(answered).toEqual(new Set(asked.map(([method]) => method)));
});

import { expect, test } from 'vitest';
import { z } from 'zod';
import { requests } from '@shared/contract';
import { failureSchema } from '@shared/model/failure';
import { appEventSchema } from '@shared/model/views';
import { results } from '@shared/results';
import { PROTOCOL } from '@shared/words';
import { fingerprint } from '../support/ids';
import { remoteArguments } from './editors';
import { checkedReply } from './messages';
import { problemOfExit, problemOfGreeting } from './problems';

test('the contract has not changed without its number', () => {
  const schemas = [
    ...Object.entries(requests),
    ...Object.entries(results),
    ['event', appEventSchema],
    ['failure', failureSchema],
  ];
  const described = schemas.map(([name, schema]) => [name, z.toJSONSchema(schema, { io: 'input' })]);
  // If this fails and the number below has been released, raise PROTOCOL. Then put both values here.
  expect([PROTOCOL, fingerprint(JSON.stringify(described)).slice(0, 12)]).toEqual([1, 'fd3a895cec66']);
});

const id = 'abcdef012345';
const preview = {
  taskId: id,
  status: 'ready',
  url: 'http://localhost:20000',
  command: '',
  runId: `${id}-preview`,
  startedAt: 0,
  reason: null,
};
const card = {
  id,
  projectId: id,
  title: '',
  workflow: 'ralph',
  order: 0,
  changedAt: 0,
  column: 'done',
  ralphStatus: 'none',
  activity: 'idle',
};
const checked = (method: string, value: unknown) => checkedReply('box', method, { ok: true, value });

test('an answer keeps only what its request answers', () => {
  expect(checked('preview.start', { ...preview, open: '/etc/passwd' })).toEqual({ ok: true, value: preview });
  expect(JSON.parse(checked('project.cards', JSON.stringify([{ ...card, more: 1 }])).value)).toEqual([card]);
  expect(checked('project.cards', '[]')).toEqual({ ok: true, value: '[]' });
});

test.each([
  ['preview.start', { ...preview, url: 'file:///etc/passwd' }],
  ['preview.start', { ...preview, url: 'http://localhost:22:example.com:22' }],
  ['project.cards', JSON.stringify([{ ...card, id: 'a' }])],
  ['project.cards', '{'],
  ['task.start', null],
  ['app.pauseAll', {}],
])('an answer to %s that is not valid is refused: %j', (method, value) => {
  expect(checked(method, value)).toMatchObject({ ok: false, error: { message: expect.stringContaining('not valid') } });
});

test("an editor gets its remote form, and a machine's path cannot become an option", () => {
  expect(remoteArguments('C:\\bin\\Cursor.CMD', 'ssh://me@box:22', '/w/a b')).toEqual([
    '--remote',
    'ssh-remote+me@box:22',
    '/w/a b/',
  ]);
  expect(remoteArguments('/usr/bin/zed', 'box', '/w/a#b c')).toEqual(['ssh://box/w/a%23b%20c']);
  for (const path of ['--install-extension=x', '/w\n--wait', 'C:\\x'])
    expect(() => remoteArguments('code', 'box', path)).toThrow('not one');
  expect(() => remoteArguments('/bin/subl', 'box', '/w')).toThrow('open box:/w yourself');
});

test('versions that do not fit say which is to be replaced', () => {
  const machine = { name: 'box', ssh: 'box', command: 'ralphboard' };
  expect(problemOfExit(machine, 2, "error: unknown command 'bridge'").message).toContain('on box is older');
  expect(problemOfGreeting(machine, PROTOCOL, 'other-version-running').message).toContain(
    'Run `ralphboard quit` there',
  );
  expect(problemOfGreeting(machine, PROTOCOL, 'ready')).toBeNull();
  expect(problemOfExit(machine, 255, 'ssh: Could not resolve hostname box')).toMatchObject({ kind: 'passing' });
});

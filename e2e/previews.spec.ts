import { expect, test } from './support/board';
import { sandboxed } from './support/sandbox';

const SERVER = `require('child_process').spawn('sleep', ['1000'], { detached: true, stdio: 'ignore' });
require('http').createServer((_, response) => response.end(require('fs').readFileSync('page.txt') + ' ' + process.env.RALPHBOARD_PORT)).listen(process.env.PORT, 'localhost');`;

const agent = (a) => {
  a.write('page.txt', /# The task: (.*)/.exec(a.prompt)[1]);
  a.raise(`port-${a.task}`, a.env.RALPHBOARD_PORT);
  a.done();
};
const pageAt = (url: string) =>
  fetch(url).then(
    (response) => response.text(),
    () => 'nothing',
  );

for (const permissions of ['full', 'sandbox']) {
  test(`two previews run side by side, and end with their cards: ${permissions}`, async ({ board }) => {
    board.commit({ 'server.cjs': SERVER });
    const settings = ['--run=node server.cjs', '--check=test "$RALPHBOARD_PORT" -ge 20000'];
    await (permissions === 'full' ? board.project(agent, ...settings) : sandboxed(board, agent, null, ...settings));
    const [one, two] = await Promise.all([board.quick('One'), board.quick('Two')]);
    expect([one.verified, two.verified]).toEqual([true, true]);
    expect(board.read(board.flag(`port-${one.id}`))).toMatch(/^2\d{4}$/);

    const [first, again, second] = await Promise.all([one, one, two].map(({ id }) => board.ok('preview', id)));
    expect(again).toEqual(first);
    const pages = await Promise.all([first, first, first, second].map(({ url }) => pageAt(url)));
    expect(new Set(pages)).toEqual(new Set([`One ${new URL(first.url).port}`, `Two ${new URL(second.url).port}`]));

    // A sandbox is needed for the work, so its preview gives way.
    await board.after('request-changes', two.id, '--feedback', 'Again');
    expect(await pageAt(second.url)).toMatch(permissions === 'full' ? /^Two/ : /^nothing/);
    const { url } = await board.ok('preview', two.id);

    await board.ok('merge', one.id);
    await expect.poll(() => pageAt(first.url)).toBe('nothing');
    expect(await pageAt(url)).toMatch(/^Two/);
    await board.ok('task', 'delete', two.id, '--yes');
    expect(await pageAt(url)).toBe('nothing');
    await expect.poll(() => board.runProcesses()).toEqual([]);
  });
}

test('a preview is proposed, says why it does not answer, and outlives neither a stop, a quit nor a crash', async ({
  board,
}) => {
  board.commit({ 'server.cjs': SERVER, 'package.json': '{"scripts":{"dev":"node server.cjs"}}' });
  const { stderr } = await board.run(['project', 'add', '--agent-command', board.agent(agent)]);
  expect(stderr).toContain("--run 'npm run dev'");
  const { id } = await board.quick('One');
  expect(await board.refused('preview', id)).toContain('no preview command');

  await board.ok('project', 'set', '--run', 'echo No such module | tee server.log; exit 3');
  expect(await board.refused('preview', id)).toMatch(/code 3[^]*No such module/);
  expect((await board.show(id)).notices).toMatchObject([
    { kind: 'preview-wrote', message: expect.stringContaining('server.log') },
  ]);
  await board.ok('project', 'set', '--run', 'sleep 1000');
  expect(await board.run(['preview', id, '--timeout=100ms'])).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('$PORT'),
  });

  await board.ok('project', 'set', '--run', 'node server.cjs');
  for (const end of [() => board.ok('preview', id, '--stop'), () => board.ok('quit'), () => board.crash()]) {
    expect(board.runProcesses()).not.toEqual([]);
    await end();
    await expect.poll(() => board.runProcesses()).toEqual([]);
    await board.ok('preview', id);
  }
});

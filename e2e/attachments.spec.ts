import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/board';
import { picture } from './support/pictures';

test('files reach every later agent, screenshots come back, and neither is committed', async ({ board }) => {
  await board.project(async (a) => {
    const named = [...new Set(a.prompt.match(/(?<=`)\.ralph-vibe-kanban\/attachments\/[^`]+/g))];
    a.raise(`read-${a.step}`, named.map(a.read).join());
    a.sh('rm -r .ralph-vibe-kanban/attachments');
    if (a.step === 'plan') return a.until('go').then(() => a.plan('Only item'));
    a.write('work.txt', String(a.iteration));
    a.write('.ralph-vibe-kanban/screenshots/home.png', Buffer.from(`shot ${a.iteration}`));
    a.sh('ln -s "$HOME/.gitconfig" .ralph-vibe-kanban/screenshots/link.png; git add -A; git commit -qm Work');
    a.tick();
    a.done();
  });
  const files = {
    'my spec, v2.txt': 'spec',
    'feedback.txt': 'feedback',
    'note.txt': 'note',
    'review.txt': 'review',
    'huge.png': picture(0, 0, 0),
  };
  board.write(files, board.scratch);
  const attach = (name: string) => ['--attach', join(board.scratch, name)];
  truncateSync(join(board.scratch, 'huge.png'), 20_000_001);
  expect(await board.refused('task', 'add', 'Too large', ...attach('huge.png'))).toContain('20 MB at most');
  expect(await board.refused('task', 'add', 'Missing', ...attach('none.png'))).toContain('There is no file');

  const id = await board.add('Shown', ...attach('my spec, v2.txt'));
  board.write({ 'my spec, v2.txt': 'changed since' }, board.scratch);
  await board.ok('start', id);
  await board.reached('read-plan');
  await board.ok('note', id, 'Use tabs', ...attach('note.txt'));
  board.raise('go');
  await board.wait(id);
  await board.after('replan', id, ...attach('feedback.txt'));
  await board.after('approve', id);
  // The second planner has read the note, and it still holds for the builder.
  expect(board.calls().map(({ prompt }) => prompt.includes('Use tabs'))).toEqual([false, true, true]);

  await board.ok('task', 'edit', id, '--detach', 'feedback.txt');
  const task = await board.after('request-changes', id, '--feedback', 'Like this', ...attach('review.txt'));
  expect(board.read(board.flag('read-build'))).toBe('spec,note,review');
  expect(task.attachments.map(({ sentWith }) => sentWith)).toEqual(['spec', 'note', 'review']);
  expect(task.evidence.screenshots).toMatchObject([{ name: 'home.png', iteration: 2 }]);
  expect(board.git('log', '--name-only', '--format=', task.branch)).not.toContain('.ralph-vibe-kanban');
});

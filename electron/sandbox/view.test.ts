import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folder } from '../git/testing/repository';
import { View } from './view';

test('a mask is kept only where the machine shows, and a link only where it does not', () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'rb-view-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  folder(root).write({ 'data/db': '', 'data/work/.env': '', 'dotfiles/ssh/key': '' });
  symlinkSync('dotfiles/ssh', join(root, '.ssh'));
  symlinkSync('work', join(root, 'data/alias'));
  const at = (...names) => names.map((name) => join(root, name));

  const view = new View('blank')
    .hide(at('data', 'data/db', 'data/work/.env', '.ssh', 'missing'))
    .show('write', at('data/alias'));
  expect(view.toMounts().map(({ kind, path }) => `${kind} ${path.slice(root.length + 1)}`)).toEqual([
    'empty data',
    'read data/work/.env',
    'empty dotfiles/ssh',
    'link data/alias',
    'write data/work',
  ]);
});

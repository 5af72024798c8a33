import { expect, test } from 'vitest';
import { repositoryAt } from './repository-address';

test.each([
  'https://example.com/acme/my.widget',
  'https://token@example.com/acme/my.widget.git/',
  'https://example.com/acme/my.widget/pull/3',
  'git@example.com:acme/my.widget.git',
  'ssh://git@example.com:2222/acme/my.widget.git',
])('%s', (url) => expect(repositoryAt(url)).toEqual({ host: 'example.com', owner: 'acme', name: 'my.widget' }));

test.each([
  '/srv/git/acme/widget.git',
  '../acme/widget',
  'repos/acme/widget',
  'file:///srv/acme/widget',
  'C:/acme/widget',
  '',
])('"%s" is local', (path) => expect(repositoryAt(path)).toBeNull());

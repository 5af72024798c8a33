import { expect, test } from 'vitest';
import { looksElsewhere, movedTo } from './verify-place';

const places = { checkouts: ['/home/me/my shop'], home: '/home/me' };

test.each([
  ['cd "/home/me/my shop" && ls a', "cd '/w' && ls a"],
  ['cd ~/my\\ shop/api; git -C "$HOME/my shop" status', "cd '/w/api'; git -C '/w' status"],
  ['cd /home/me/my\\ shop-2 && ls', 'cd /home/me/my\\ shop-2 && ls'],
])('%s is run as %s', (command, expected) => expect(movedTo('/w', command, places)).toBe(expected));

test.each([
  ['cd "/home/me/my shop" && ls', false],
  ['cd api && ls /usr/bin; cd /tmp', false],
  ['test -f "/home/me/my shop/a"', true],
  ['cd /Users/other/shop && ls', true],
])('whether %s looks elsewhere', (command, expected) => expect(looksElsewhere(command, places)).toBe(expected));

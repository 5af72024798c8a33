import { expect, test } from 'vitest';
import { defuse } from './escapes';
import { clip, clipMarkdown, clipStart, escaped, slug } from './text';

test('clipping never cuts a character in two', () => {
  for (const max of [2, 3, 4, 5])
    expect([clip('😀😀😀😀', max), clipStart('😀😀😀😀', max)].map((text) => text.isWellFormed())).toEqual([
      true,
      true,
    ]);
});

test('a slug is safe in a branch name', () => {
  expect(['Écrire ../$(x).lock', '中文', '-a-'].map((title) => slug(title))).toEqual(['ecrire-x-lock', '', 'a']);
});

test('colours survive, and escapes that act do not', () => {
  expect(defuse('\x1b[31mred\x1b[0m\x1b]0;title\x07\x1b]52;c;eA==\x1b\\\x1b[6n\x1b[?1049h\x1bP$q"p\x1b\\\x9b6n!')).toBe(
    '\x1b[31mred\x1b[0m6n!',
  );
});

test('a cut leaves no code block open', () => {
  expect(clipMarkdown('````\n```\nlong output\n````', 14)).toBe('````\n```\nlong…\n````');
  expect(clipMarkdown('```\na\n```\nand more', 14)).toBe('```\na\n```\nand…');
});

test('names stay text in Markdown, and code spans stay code', () => {
  expect(escaped('<b>__init__.py and test_a.py: `a_*`')).toBe('\\<b>\\_\\_init\\_\\_.py and test_a.py: `a_*`');
});

// @vitest-environment happy-dom
import { expect, test } from 'vitest';
import '../testing/fake-main';
import { draftFrom, feedbackOf, type LineComment } from './review-draft';

const comment = (text: string, code = 'x = 1'): LineComment => ({
  path: 'a.py',
  blob: 'b',
  side: 'new',
  number: 1,
  code,
  text,
});

test('the note comes first, then each comment with its place and its code', () => {
  expect(feedbackOf({ note: ' Nearly.\n', comments: [comment(' Make it two '), comment(' ')] })).toBe(
    'Nearly.\n\nIn a.py, line 1:\n\n```\nx = 1\n```\n\nMake it two',
  );
});

test('a draft with only blanks in it gives no feedback', () => {
  expect(feedbackOf({ note: '\n', comments: [comment('')] })).toBe('');
});

test('code cannot close its own fence', () => {
  expect(feedbackOf({ note: '', comments: [comment('Why?', '```')] })).toBe(
    'In a.py, line 1:\n\n````\n```\n````\n\nWhy?',
  );
});

test('a comment whose line has gone says so', () => {
  expect(feedbackOf({ note: '', comments: [{ ...comment('Why?'), lostIn: 'c' }] })).toContain(
    'what was line 1, and has changed since',
  );
});

test('a draft of an earlier release keeps its comments', () => {
  const old = { path: 'a.py', key: 'D3', line: 'removed line 3', code: 'x', text: 'Keep it' };
  expect(feedbackOf(draftFrom({ note: '', comments: [old] }))).toMatch(/removed line 3[^]*Keep it/);
});

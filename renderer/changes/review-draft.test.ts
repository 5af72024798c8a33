// @vitest-environment happy-dom
import { expect, test } from 'vitest';
import '../testing/fake-main';
import { feedbackOf, type Comment } from './review-draft';

const comment = (text: string, code = 'x = 1'): Comment => ({ path: 'a.py', key: 'I1', line: 'line 1', code, text });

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

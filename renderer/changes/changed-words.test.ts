import { parseDiff } from 'react-diff-view';
import { expect, test } from 'vitest';
import { changedWords } from './changed-words';

const marksIn = (lines: string) =>
  changedWords(parseDiff(`diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,1 +1,1 @@\n${lines}\n`)[0].hunks).map((side) =>
    side.map(({ lineNumber, start, length }) => [lineNumber, start, length]),
  );

test('a word is marked whole, though it shares letters with the old one', () => {
  expect(marksIn('-const a = 1;\n+let a = 1;')).toEqual([[[1, 0, 5]], [[1, 0, 3]]]);
});

test('a line that is new beside a changed one gets no marks', () => {
  expect(marksIn('-return a;\n+check\n+return b;')).toEqual([[[1, 7, 1]], [[2, 7, 1]]]);
});

import { expect, test } from 'vitest';
import { readMarkers } from './markers';

test.each([
  ['<promise>DONE</promise>\nA closing word.', 'DONE'],
  ['  <promise> ALL \t DONE </promise>\r\n', 'ALL DONE'],
  ['```\ncode\n```\n<promise>DONE</promise>', 'DONE'],
  ['I will say <promise>DONE</promise> later', null],
  ['`<promise>DONE</promise>`', null],
  ['> <promise>DONE</promise>', null],
  ['````\n```\n<promise>DONE</promise>\n````', null],
  ['~~~\n<promise>DONE</promise>', null],
  ['<promise>A</promise> or <promise>B</promise>', null],
])('%j', (message, promise) => expect(readMarkers(message, 'anywhere').promise).toBe(promise));

test('in plain output only the last line counts, and the rest is the body', () => {
  const output = '<verdict>APPROVED</verdict>\nOn second thoughts\n<verdict>NEEDS_ITERATION</verdict>\n\n';
  expect(readMarkers(output, 'last-line')).toMatchObject({
    verdict: 'NEEDS_ITERATION',
    body: '<verdict>APPROVED</verdict>\nOn second thoughts',
  });
});

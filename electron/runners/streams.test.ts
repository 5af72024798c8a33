import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from '../support/line-splitter';
import { ExitMark } from './exit-mark';

const text = fc.string({ unit: fc.constantFrom('a', '@', '中', '😀', '\n', '\u2028', ';') });
const cuts = fc.array(fc.nat(60));
const chunksOf = (data, at) =>
  [0, ...at.toSorted((a, b) => a - b)].map((start, index, all) => data.subarray(start, all[index + 1]));

test('the exit mark is found, and kept out of the output, wherever the stream is cut', () => {
  const property = fc.property(text, cuts, (output, at) => {
    const mark = new ExitMark('@@secret:');
    const results = chunksOf(Buffer.from(`${output}@@secret:137;`), at).map((chunk) => mark.push(chunk));
    expect(Buffer.concat(results.map((result) => result.output)).toString()).toBe(output);
    expect(results.flatMap(({ exitCode }) => exitCode ?? [])).toEqual([137]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('lines are whole even when a chunk ends inside a character', () => {
  const property = fc.property(text, cuts, (output, at) => {
    const lines = [];
    const splitter = new LineSplitter((line) => lines.push(line), Infinity);
    for (const chunk of chunksOf(Buffer.from(`${output}\n`), at)) splitter.push(chunk);
    expect(lines).toEqual(output.split('\n'));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a line beyond the limit is passed over, and the next is read', () => {
  const lines = [];
  const splitter = new LineSplitter((line) => lines.push(line), 10);
  for (const chunk of ['x'.repeat(8), 'x'.repeat(8), 'x\nshort\n']) splitter.push(Buffer.from(chunk));
  expect(lines).toEqual(['short']);
});

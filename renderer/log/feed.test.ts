// @vitest-environment happy-dom
import type { Terminal } from '@xterm/xterm';
import { afterEach, expect, test, vi } from 'vitest';
import { main } from '../testing/fake-main';
import { logGrew } from '../state/log-events';
import { LogFeed, WINDOW_BYTES } from './feed';

const PAGE_BYTES = 100_000;
let log: string;
let screen: string;
let feed: LogFeed;
const report = vi.fn();

/** Numbered lines of 10 bytes, so that a stretch that is missing or repeated shows. */
const lines = (bytes: number, from = 0) =>
  Array.from({ length: bytes / 10 }, (_, n) => `${String(from + n * 10).padStart(9, '0')}\n`).join('');

/** Like the main process, it holds back an unfinished last line. */
function readPage({ from, before }: { from?: number; before?: number }) {
  const finished = log.lastIndexOf('\n') + 1;
  const to = Math.min(finished, from === undefined ? (before ?? finished) : from + PAGE_BYTES);
  const start = from ?? Math.max(0, to - PAGE_BYTES);
  return { text: log.slice(start, to), from: start, to, size: log.length };
}

const terminal = {
  write(text: string, written?: () => void) {
    screen = text === '\x1bc' ? '' : screen + text;
    written?.();
  },
} as Terminal;

/** The fakes answer without timers, so the feed has nothing left to do by the next turn of the event loop. */
const settled = () => new Promise(setImmediate);
const reads = () => main.answer.mock.calls.filter(([method]) => method === 'log.read').length;

function open(text: string) {
  [log, screen] = [text, ''];
  main.answer.mockReset().mockImplementation((method, params) => method === 'log.read' && readPage(params));
  feed = new LogFeed(terminal, { runId: 'run', view: 'raw' }, report);
  return settled();
}

function print(text: string) {
  log += text;
  logGrew('run');
}

function expectShown(from: number, to = log.length) {
  expect(report).toHaveBeenLastCalledWith({ from, to, size: log.length });
  // Compared as a boolean, since a diff of megabytes helps nobody.
  expect(screen === log.slice(from, to)).toBe(true);
}

afterEach(() => feed.close());

test('a long log opens with one page, and its history is loaded when asked for', async () => {
  await open(lines(3_000_000));
  expectShown(log.length - PAGE_BYTES);
  feed.loadHistory();
  await settled();
  expectShown(log.length - WINDOW_BYTES);
});

test('a burst of output is added in order, with one read for each page', async () => {
  await open(lines(100));
  for (let n = 0; n < 250; n++) print(lines(1000, log.length));
  await settled();
  expectShown(0);
  expect(reads()).toBe(1 + 3);
});

test('a feed that is far behind skips to the end', async () => {
  await open(lines(100));
  print(lines(3_000_000, log.length));
  await settled();
  expectShown(log.length - PAGE_BYTES);
});

test('an unfinished line is not asked for again until the log grows', async () => {
  await open('one\n');
  print('tw');
  await settled();
  expect([screen, reads()]).toEqual(['one\n', 2]);
  print('o\n');
  await settled();
  expect(screen).toBe('one\ntwo\n');
});

test('an earlier stretch stays on screen while the run prints, until the end is asked for', async () => {
  await open(lines(500_000));
  feed.show(200_000);
  print(lines(100, log.length));
  await settled();
  expectShown(100_000, 200_000);
  feed.show();
  await settled();
  expectShown(log.length - PAGE_BYTES);
});

test('a failed read is reported, and the next one fills the gap', async () => {
  await open('one\n');
  main.answer.mockRejectedValueOnce(new Error('No answer'));
  print('two\n');
  await settled();
  expect(report.mock.lastCall[0].message).toBe('No answer');
  print('three\n');
  await settled();
  expectShown(0);
});

test('closing ends the watch, and a read that was under way is not written', async () => {
  await open('one\n');
  const read = Promise.withResolvers();
  main.answer.mockReturnValueOnce(read.promise);
  print('two\n');
  await settled();
  feed.close();
  read.resolve(readPage({ from: 4 }));
  await settled();
  expect(screen).toBe('one\n');
  expect(main.answer).toHaveBeenLastCalledWith('log.watch', { runId: 'run', on: false });
});

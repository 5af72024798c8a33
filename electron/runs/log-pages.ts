import { LIMITS } from '@shared/limits';
import { readRange, sizeOf } from '../support/files';

const PAGE_BYTES = 128 * 1024;
const NEWLINE = 10;

export interface PageRequest {
  from?: number | undefined;
  before?: number | undefined;
  /** Lines of JSON mean nothing in part, so the page grows until it holds a whole one. */
  wholeLines: boolean;
  /** More may be written, so an unfinished end is left for the next page. */
  isLive: boolean;
}

export interface Page {
  data: Buffer;
  from: number;
  to: number;
  size: number;
}

const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** The length of `data` without a character, an escape sequence or a line end that is cut off. */
function cleanEnd(data: Buffer): number {
  // eslint-disable-next-line no-control-regex
  const unfinished = /(?:\r|\x1b(?:\[[0-?]*)?)$/.exec(data.toString('latin1', Math.max(0, data.length - 32)));
  if (unfinished) return data.length - unfinished[0].length;
  let start = data.length - 1;
  while (start > data.length - 4 && isContinuation(data[start])) start--;
  const lead = data[start] ?? 0;
  const needed = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 0;
  return start + needed > data.length ? start : data.length;
}

/** One bounded stretch of a log, so that opening a gigabyte costs what opening a kilobyte does. */
export async function readPage(path: string, { from, before, wholeLines, isLive }: PageRequest): Promise<Page> {
  const size = await sizeOf(path);
  for (let length = PAGE_BYTES; ; length *= 4) {
    const end = from === undefined ? Math.min(before ?? size, size) : Math.min(from + length, size);
    const start = Math.min(end, from ?? Math.max(0, end - length));
    const data = end > start ? await readRange(path, start, end - start) : Buffer.alloc(0);

    const cutsStart = from === undefined && start > 0;
    const cutsEnd = before === undefined && (end < size || isLive);
    let head = cutsStart ? data.subarray(0, -1).indexOf(NEWLINE) + 1 : 0;
    const lastLineEnd = data.lastIndexOf(NEWLINE) + 1;
    const lacksLine = (cutsStart && head === 0) || (end < size && cutsEnd && lastLineEnd === 0);
    if (wholeLines && lacksLine && length < LIMITS.eventLineBytes) continue;

    while (cutsStart && head < 3 && isContinuation(data[head])) head++;
    const endsAtLine = !lacksLine && (wholeLines || end < size);
    const tail = Math.max(head, !cutsEnd ? data.length : endsAtLine ? lastLineEnd : cleanEnd(data));
    return { data: data.subarray(head, tail), from: start + head, to: start + tail, size };
  }
}

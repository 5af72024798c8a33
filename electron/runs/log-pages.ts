import { LIMITS } from '@shared/limits';
import { readRange, sizeOf } from '../support/files';

const PAGE_BYTES = 128 * 1024;
const NEWLINE = 10;

export interface PageRequest {
  /** The offset at which the page starts. With neither this nor `before`, it is the log's last page. */
  from?: number | undefined;
  /** The offset at which the page ends. */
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

/** Bytes as they were read, before they are trimmed to a page. */
interface Chunk {
  data: Buffer;
  start: number;
  /** It starts at an arbitrary byte, which may be inside a line or a character. */
  isStartCut: boolean;
  /** The same for its end: either the file goes on, or its writer may be halfway through something. */
  isEndCut: boolean;
  reachesFileEnd: boolean;
}

const MAX_CHARACTER_BYTES = 4;
/** A carriage return that a line feed may follow, or an escape sequence without its final letter. */
// eslint-disable-next-line no-control-regex
const UNFINISHED_CONTROL = /(?:\r|\x1b(?:\[[0-?]*)?)$/;
const MAX_CONTROL_BYTES = 32;

/** In UTF-8, every byte of a character but the first. */
const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** The length of the UTF-8 character that starts with this byte. */
function characterLength(firstByte = 0): number {
  if (firstByte >= 0xf0) return 4;
  if (firstByte >= 0xe0) return 3;
  return firstByte >= 0xc0 ? 2 : 1;
}

/** The length of `data` without a character, an escape sequence or a line end that is cut off. */
function finishedLength(data: Buffer): number {
  const control = UNFINISHED_CONTROL.exec(data.subarray(-MAX_CONTROL_BYTES).toString('latin1'));
  if (control) return data.length - control[0].length;

  let lastCharacter = data.length - 1;
  while (data.length - lastCharacter < MAX_CHARACTER_BYTES && isContinuation(data[lastCharacter])) lastCharacter--;
  const isWhole = lastCharacter + characterLength(data[lastCharacter]) <= data.length;
  return isWhole ? data.length : lastCharacter;
}

/** Where the second line starts. 0 if there is only one. */
const secondLineStart = (data: Buffer): number => data.subarray(0, -1).indexOf(NEWLINE) + 1;

/** Whether trimming the chunk to whole lines would leave nothing, because one line is longer than the chunk. */
function isInsideOneLine({ data, isStartCut, isEndCut, reachesFileEnd }: Chunk): boolean {
  const lacksLineStart = isStartCut && secondLineStart(data) === 0;
  const lacksLineEnd = isEndCut && !reachesFileEnd && !data.includes(NEWLINE);
  return lacksLineStart || lacksLineEnd;
}

/** Where in the chunk the page starts: at a line if possible, or else at a character. */
function pageStart({ data, isStartCut }: Chunk): number {
  if (!isStartCut) return 0;
  let start = secondLineStart(data);
  while (start < MAX_CHARACTER_BYTES - 1 && isContinuation(data[start])) start++;
  return start;
}

/** Where in the chunk the page ends. Plain text at the end of the file, such as a prompt, need not be a whole line. */
function pageEnd(chunk: Chunk, wholeLines: boolean): number {
  const { data, isEndCut, reachesFileEnd } = chunk;
  if (!isEndCut) return data.length;
  const endsAtLine = (wholeLines || !reachesFileEnd) && !isInsideOneLine(chunk);
  return endsAtLine ? data.lastIndexOf(NEWLINE) + 1 : finishedLength(data);
}

/** Reads up to `length` bytes: forwards from `from` if that is given, and otherwise backwards. */
async function readChunk(path: string, size: number, length: number, request: PageRequest): Promise<Chunk> {
  const { from, before, isLive } = request;
  const isForward = from !== undefined;
  const end = Math.min(size, isForward ? from + length : (before ?? size));
  const start = isForward ? Math.min(from, end) : Math.max(0, end - length);
  const reachesFileEnd = end === size;
  return {
    data: end > start ? await readRange(path, start, end - start) : Buffer.alloc(0),
    start,
    isStartCut: !isForward && start > 0,
    isEndCut: before === undefined && (!reachesFileEnd || isLive),
    reachesFileEnd,
  };
}

/** One bounded stretch of a log, so that opening a gigabyte costs what opening a kilobyte does. */
export async function readPage(path: string, request: PageRequest): Promise<Page> {
  const size = await sizeOf(path);
  let length = PAGE_BYTES;
  let chunk = await readChunk(path, size, length, request);
  while (request.wholeLines && isInsideOneLine(chunk) && length < LIMITS.eventLineBytes) {
    length *= 4;
    chunk = await readChunk(path, size, length, request);
  }

  const start = pageStart(chunk);
  const end = Math.max(start, pageEnd(chunk, request.wholeLines));
  return { data: chunk.data.subarray(start, end), from: chunk.start + start, to: chunk.start + end, size };
}

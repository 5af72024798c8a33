import { open, type FileHandle } from 'node:fs/promises';
import { LIMITS } from '@shared/limits';

const CHUNK_BYTES = 256 * 1024;
const POLL_MS = 50;
const NEWLINE = 10;

/** Cuts a stream of bytes into lines. A line beyond the limit is passed over, so that it cannot exhaust memory. */
export class LineSplitter {
  private parts: Buffer[] = [];
  private length = 0;

  constructor(
    private readonly onLine: (line: string) => void,
    private readonly limit: number = LIMITS.eventLineBytes,
  ) {}

  get isOverLimit(): boolean {
    return this.length > this.limit;
  }

  /** The chunk is not kept, so the caller may reuse it. */
  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (this.length === 0) {
        this.onLine(chunk.toString('utf8', start, end));
      } else {
        this.hold(chunk.subarray(start, end));
        this.flush();
      }
      start = end + 1;
    }
    this.hold(chunk.subarray(start));
  }

  flush(): void {
    const line = this.length > 0 && !this.isOverLimit ? Buffer.concat(this.parts).toString() : null;
    this.parts = [];
    this.length = 0;
    if (line !== null) this.onLine(line);
  }

  private hold(part: Buffer): void {
    this.length += part.length;
    if (this.isOverLimit) this.parts = [];
    else if (part.length > 0) this.parts.push(Buffer.from(part));
  }
}

/** Reads the lines of a file that another process is writing. The writer never waits for this reader. */
export class FileFollower {
  private readonly done: Promise<void>;
  private isFinishing = false;
  private wake = (): void => undefined;

  static async open(path: string, onLine: (line: string) => void, onGrowth: () => void): Promise<FileFollower> {
    return new FileFollower(await open(path, 'a+'), new LineSplitter(onLine), onGrowth);
  }

  private constructor(file: FileHandle, lines: LineSplitter, onGrowth: () => void) {
    this.done = this.follow(file, lines, onGrowth).finally(() => file.close());
    this.done.catch(() => undefined);
  }

  /** Reads what remains, once the writer is dead. */
  finish(): Promise<void> {
    this.isFinishing = true;
    this.wake();
    return this.done;
  }

  private async follow(file: FileHandle, lines: LineSplitter, onGrowth: () => void): Promise<void> {
    let [current, spare] = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.allocUnsafe(CHUNK_BYTES)];
    let unparsed = 0;
    for (let position = 0; ;) {
      const isLastLook = this.isFinishing;
      // The next chunk is read while this one is parsed.
      const reading = file.read(spare, 0, CHUNK_BYTES, position);
      lines.push(current.subarray(0, unparsed));
      unparsed = (await reading).bytesRead;
      position += unparsed;
      [current, spare] = [spare, current];
      if (unparsed > 0) onGrowth();
      else if (isLastLook) return lines.flush();
      else if (!this.isFinishing) await this.pause();
    }
  }

  private pause(): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, POLL_MS);
    });
  }
}

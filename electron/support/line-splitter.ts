const NEWLINE = 10;

/**
 * Cuts a stream of bytes into lines. A line of more than `limit` bytes is passed over, so that it cannot exhaust memory.
 *
 * `node:readline` cannot serve for lines of JSON. It holds a line of any length, and on Node 24 it also ends a line at
 * U+2028 and U+2029, which JSON leaves unescaped in strings.
 */
export class LineSplitter {
  private parts: Buffer[] = [];
  private length = 0;

  constructor(
    private readonly onLine: (line: string) => void,
    private readonly limit: number,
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

  /** Ends the line that is being held, as at the end of a file without a final line end. */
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

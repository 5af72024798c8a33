/** Finds the wrapper's report of an exit code in a stream, however it is cut into chunks, and keeps it out of the log. */
export class ExitMark {
  private readonly mark: Buffer;
  private held: Buffer = Buffer.alloc(0);

  constructor(mark: string) {
    this.mark = Buffer.from(mark);
  }

  /** The output that is certainly not part of the mark, and the exit code once it has arrived. */
  push(chunk: Buffer): { output: Buffer; exitCode?: number } {
    const data = this.held.length > 0 ? Buffer.concat([this.held, chunk]) : chunk;
    const start = data.indexOf(this.mark);
    const end = start < 0 ? -1 : data.indexOf(';', start + this.mark.length);
    const keep = start >= 0 ? start : this.startOfPartialMark(data);
    this.held = end >= 0 ? Buffer.alloc(0) : data.subarray(keep);
    const output = data.subarray(0, keep);
    return end < 0 ? { output } : { output, exitCode: Number(data.toString('latin1', start + this.mark.length, end)) };
  }

  rest(): Buffer {
    return this.held;
  }

  private startOfPartialMark(data: Buffer): number {
    for (let at = Math.max(0, data.length - this.mark.length); at < data.length; at++) {
      if (data[at] === this.mark[0] && data.subarray(at).equals(this.mark.subarray(0, data.length - at))) return at;
    }
    return data.length;
  }
}

import { open, type FileHandle } from 'node:fs/promises';
import { LIMITS } from '@shared/limits';
import { LineSplitter } from '../support/line-splitter';

const CHUNK_BYTES = 256 * 1024;
const POLL_MS = 50;

/** Reads the lines of a file that another process is writing. The writer never waits for this reader. */
export class FileFollower {
  private readonly done: Promise<void>;
  private isFinishing = false;
  private endPause = (): void => undefined;

  static async open(path: string, onLine: (line: string) => void, onGrowth: () => void): Promise<FileFollower> {
    return new FileFollower(await open(path, 'a+'), new LineSplitter(onLine, LIMITS.eventLineBytes), onGrowth);
  }

  private constructor(file: FileHandle, lines: LineSplitter, onGrowth: () => void) {
    this.done = this.follow(file, lines, onGrowth).finally(() => file.close());
    // `finish` hands a failure to the caller. Until it is called, the failure must not count as unhandled.
    void Promise.allSettled([this.done]);
  }

  /** Reads what remains, once the writer is dead. */
  finish(): Promise<void> {
    this.isFinishing = true;
    this.endPause();
    return this.done;
  }

  private async follow(file: FileHandle, lines: LineSplitter, onGrowth: () => void): Promise<void> {
    let [current, spare] = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.allocUnsafe(CHUNK_BYTES)];
    let unparsed = 0;
    for (let position = 0; ;) {
      const isLastRead = this.isFinishing;
      // The next chunk is read while this one is parsed.
      const reading = file.read(spare, 0, CHUNK_BYTES, position);
      lines.push(current.subarray(0, unparsed));
      unparsed = (await reading).bytesRead;
      position += unparsed;
      [current, spare] = [spare, current];
      if (unparsed > 0) onGrowth();
      else if (isLastRead) return lines.flush();
      else if (!this.isFinishing) await this.pause();
    }
  }

  private pause(): Promise<void> {
    return new Promise((resolve) => {
      this.endPause = resolve;
      setTimeout(resolve, POLL_MS);
    });
  }
}

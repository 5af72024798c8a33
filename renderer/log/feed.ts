import type { Terminal } from '@xterm/xterm';
import type { LogPage } from '@shared/views';
import { call } from '../state/api';
import { watchLog } from '../state/log-events';

/** How much of a log the terminal holds after a jump. The rest is a page away. */
export const WINDOW_BYTES = 1_000_000;

const GLANCE_CHARS = 8000;
/** xterm yields to input between writes, but not inside one. */
const WRITE_CHARS = 8192;

export type View = 'activity' | 'raw';
export type Extent = Omit<LogPage, 'text'>;

/**
 * Feeds a terminal from a run's log. It asks for more only once the last page is on screen, so a slow window falls
 * behind and skips ahead, and the run never waits.
 */
export class LogFeed {
  private extent: Extent = { from: 0, to: 0, size: 0 };
  private isFollowing = true;
  private isBeingRead = false;
  private isCatchUpQueued = false;
  private isClosed = false;
  private work: Promise<void> = Promise.resolve();
  private readonly unwatch: () => void;

  constructor(
    private readonly terminal: Terminal,
    private readonly source: { runId: string; view: View },
    private readonly report: (state: Extent | Error) => void,
  ) {
    this.unwatch = watchLog(source.runId, () => this.grew());
    this.show();
  }

  /** Shows the stretch that ends at `before`, or else follows the end. */
  show(before?: number): void {
    this.queue(async () => {
      this.isFollowing = before === undefined;
      let first = await call('log.read', { ...this.source, before });
      const { to, size } = first;
      let { text } = first;
      const wantsMore = (): boolean => this.isBeingRead || text.length < GLANCE_CHARS;
      while (first.from > 0 && to - first.from < WINDOW_BYTES && wantsMore() && !this.isClosed) {
        first = await call('log.read', { ...this.source, before: first.from });
        text = first.text + text;
      }
      await this.write(text, { from: first.from, to, size }, true);
    });
  }

  /** A glance needs only the end. Once the user turns to the log, what leads up to it is loaded for scrolling and searching. */
  attend(): void {
    if (this.isBeingRead) return;
    this.isBeingRead = true;
    if (this.extent.from > 0) this.show();
  }

  close(): void {
    this.isClosed = true;
    this.unwatch();
  }

  private grew(): void {
    if (this.isCatchUpQueued) return;
    this.isCatchUpQueued = true;
    this.queue(async () => {
      this.isCatchUpQueued = false;
      if (!this.isFollowing) return;
      const page = await call('log.read', { ...this.source, from: this.extent.to });
      if (page.size - page.to > WINDOW_BYTES) {
        const tail = await call('log.read', this.source);
        return this.write(tail.text, tail, true);
      }
      await this.write(page.text, { ...page, from: Math.max(this.extent.from, page.to - 4 * WINDOW_BYTES) }, false);
      if (page.to < page.size && page.to > page.from) this.grew();
    });
  }

  private queue(step: () => Promise<void>): void {
    this.work = this.work.then(() => (this.isClosed ? undefined : step())).catch((error: Error) => this.report(error));
  }

  private async write(text: string, { from, to, size }: Extent, replaces: boolean): Promise<void> {
    if (this.isClosed) return;
    this.extent = { from, to, size };
    if (replaces) this.terminal.write('\x1bc');
    for (let at = 0; at < text.length; at += WRITE_CHARS) this.terminal.write(text.slice(at, at + WRITE_CHARS));
    await new Promise<void>((written) => this.terminal.write('', written));
    this.report(this.extent);
  }
}

/** Runs work one at a time for each key, in the order in which it was asked for. */
export class Queues {
  private readonly tails = new Map<string, Promise<unknown>>();
  private readonly waiting = new Map<string, Promise<void>>();

  /** An abort ends the wait for a turn at once. Work that has begun is always waited for. */
  run<T>(key: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (!signal) return this.enqueue(key, work);
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(signal.reason);
      signal.throwIfAborted();
      signal.addEventListener('abort', giveUp);
      this.enqueue(key, () => {
        signal.removeEventListener('abort', giveUp);
        signal.throwIfAborted();
        return work();
      }).then(resolve, reject);
    });
  }

  /** For work that only catches up: however often it is asked for while some is under way, it runs once more. */
  runOnceMore(key: string, work: () => Promise<void>): Promise<void> {
    const next =
      this.waiting.get(key) ??
      this.enqueue(key, () => {
        this.waiting.delete(key);
        return work();
      });
    this.waiting.set(key, next);
    return next;
  }

  /** Waits for what has been asked for so far. */
  async finished(): Promise<void> {
    await Promise.all(this.tails.values());
  }

  /** Waits until nothing is left, also of what is asked for meanwhile. */
  async drained(): Promise<void> {
    while (this.tails.size > 0) await this.finished();
  }

  private enqueue<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (this.tails.get(key) ?? Promise.resolve()).then(work);
    // A failure goes to whoever asked for that work, and does not hold up the next in line.
    const tail: Promise<unknown> = Promise.allSettled([result]).then(() => {
      if (this.tails.get(key) === tail) this.tails.delete(key);
    });
    this.tails.set(key, tail);
    return result;
  }
}

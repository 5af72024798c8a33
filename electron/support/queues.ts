/** Runs work one at a time for each key, in the order in which it was asked for. */
export class Queues {
  private readonly tails = new Map<string, Promise<unknown>>();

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

  async drained(): Promise<void> {
    while (this.tails.size > 0) await Promise.all(this.tails.values());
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

/** Runs work one at a time for each key, in the order in which it was asked for. */
export class Queues {
  private readonly tails = new Map<string, Promise<unknown>>();

  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (this.tails.get(key) ?? Promise.resolve()).then(work);
    const tail = result
      .catch(() => undefined)
      .then(() => this.tails.get(key) === tail && this.tails.delete(key)) as Promise<unknown>;
    this.tails.set(key, tail);
    return result;
  }

  /** The same, but an abort ends the wait for a turn at once. Work that has begun is always waited for. */
  runUnlessAborted<T>(key: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(signal.reason);
      signal.throwIfAborted();
      signal.addEventListener('abort', giveUp);
      this.run(key, () => {
        signal.removeEventListener('abort', giveUp);
        signal.throwIfAborted();
        return work();
      }).then(resolve, reject);
    });
  }

  async drained(): Promise<void> {
    while (this.tails.size > 0) await Promise.all(this.tails.values());
  }
}

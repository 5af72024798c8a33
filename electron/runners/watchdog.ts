export type Overrun = 'time' | 'silence';

/**
 * Limits a run's time and silence. It counts its own ticks rather than the clock, so hours that the machine spends
 * asleep count as one tick.
 */
export class Watchdog {
  private elapsed = 0;
  private silent = 0;
  private readonly timer: NodeJS.Timeout;

  constructor(limits: { timeMs: number; silenceMs: number }, onOverrun: (kind: Overrun) => void) {
    const tick = Math.max(10, Math.min(1000, limits.timeMs / 10, limits.silenceMs / 10));
    this.timer = setInterval(() => {
      this.elapsed += tick;
      this.silent += tick;
      if (this.elapsed < limits.timeMs && this.silent <= limits.silenceMs) return;
      this.stop();
      onOverrun(this.elapsed >= limits.timeMs ? 'time' : 'silence');
    }, tick);
  }

  heard(): void {
    this.silent = 0;
  }

  stop(): void {
    clearInterval(this.timer);
  }
}

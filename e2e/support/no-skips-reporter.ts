import type { Reporter, TestCase, TestResult } from '@playwright/test/reporter';

/** Fails the run if a test was skipped, which would otherwise pass unnoticed. */
export default class NoSkipsReporter implements Reporter {
  private readonly skipped: string[] = [];

  onTestEnd(test: TestCase, { status }: TestResult): void {
    if (status === 'skipped') this.skipped.push(test.title);
  }

  async onEnd(): Promise<{ status: 'failed' } | undefined> {
    for (const title of this.skipped) console.error(`No test may be skipped, but this one was: ${title}`);
    return this.skipped.length > 0 ? { status: 'failed' } : undefined;
  }
}

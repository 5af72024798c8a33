import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  testMatch: process.env.RALPHBOARD_NEW_FIXTURE ? 'make-fixture.ts' : '*.spec.ts',
  testIgnore: '**/node_modules/**',
  fullyParallel: true,
  // A test spends part of its time waiting, so three keep two cores busy.
  workers: 3,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  grepInvert: process.env.RALPHBOARD_SOAK ? undefined : /@soak-only/,
  reporter: [['list'], ['./e2e/support/no-skips-reporter.ts']],
});

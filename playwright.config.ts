import { defineConfig } from '@playwright/test';

/** These take minutes, so they start first. Started late, they would run on alone at the end. */
const LONG = ['night.spec.ts', 'installed.spec.ts', 'chaos.spec.ts'];

export default defineConfig({
  testDir: 'e2e',
  projects: process.env.RALPHBOARD_NEW_FIXTURE
    ? [{ testMatch: 'make-fixture.ts' }]
    : [
        { testMatch: LONG, testIgnore: '**/node_modules/**' },
        { testMatch: '*.spec.ts', testIgnore: ['**/node_modules/**', ...LONG] },
      ],
  fullyParallel: true,
  // A test spends part of its time waiting, so it takes four to keep two cores busy.
  workers: 4,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  grepInvert: process.env.RALPHBOARD_SOAK ? undefined : /@soak-only/,
  reporter: [['list'], ['./e2e/support/no-skips-reporter.ts']],
});

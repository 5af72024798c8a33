import { writeFileSync } from 'node:fs';
import { Home } from '../support/home';

/** An owner that cannot start says why in a file, since it is detached from the command that started it. */
export const STARTUP_FAILED = 78;

export const startupFailureFile = (home: Home): string => home.at('startup-failure.txt');

/** Returns the exit code to end with. */
export function reportStartupFailure(message: string): number {
  console.error(message);
  try {
    writeFileSync(startupFailureFile(new Home()), message);
  } catch {
    // The command then reports the exit code alone.
  }
  return STARTUP_FAILED;
}

import { hasDisplay, run } from './shell.mjs';
import { ensurePrograms } from './system.mjs';

/** Runs a program that opens windows, on a virtual display where there is no real one. */
export function runOnDisplay(program, args) {
  if (hasDisplay) return run(program, args);
  ensurePrograms({ 'xvfb-run': 'xvfb', xauth: 'xauth' });
  return run('xvfb-run', ['--auto-servernum', '--server-args=-screen 0 1920x1200x24', program, ...args]);
}

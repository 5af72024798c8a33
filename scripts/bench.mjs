import { ensureApp } from './lib/build.mjs';
import { fail, hasDisplay, run } from './lib/shell.mjs';
import { ensurePrograms } from './lib/system.mjs';

if (process.platform !== 'linux') fail('the benchmarks read /proc, so they run on Linux only.');
ensureApp();
const args = ['bench/run.mjs', ...process.argv.slice(2)];
if (hasDisplay) {
  run(process.execPath, args);
} else {
  ensurePrograms({ 'xvfb-run': 'xvfb', xauth: 'xauth' });
  run('xvfb-run', ['--auto-servernum', '--server-args=-screen 0 1920x1200x24', process.execPath, ...args]);
}

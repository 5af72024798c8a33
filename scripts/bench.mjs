import { ensureApp } from './lib/build.mjs';
import { runOnDisplay } from './lib/desktop.mjs';
import { fail } from './lib/shell.mjs';

if (process.platform !== 'linux') fail('the benchmarks read /proc, so they run on Linux only.');
ensureApp();
runOnDisplay(process.execPath, ['bench/run.mjs', ...process.argv.slice(2)]);

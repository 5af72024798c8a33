// Preloaded into the command line, and through it into the headless host, which the tests start thousands of times.
// It changes only how V8 compiles the built files. Node's own compile cache is missing from Node 20, and leaves out
// the functions that are compiled when first called.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const vm = require('node:vm');

const ROOT = path.join(__dirname, '..', '..');
const BUILT = path.join(ROOT, 'out', 'main');
// Playwright empties this folder before each run, so nothing in it is from another build.
const CACHE = path.join(ROOT, 'test-results', '.warm-start', process.versions.v8);
const PRELOAD = `--require ${JSON.stringify(__filename)} `;

/** How often a process adds the functions that it has called to a cache that exists. */
const REFRESH_CHANCE = 0.05;

function useCodeCache() {
  const toSave = new Map();
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (source, filename, ...rest) {
    if (path.dirname(filename) !== BUILT) return compile.call(this, source, filename, ...rest);
    const file = path.join(CACHE, path.basename(filename));
    const cachedData = fs.existsSync(file) ? fs.readFileSync(file) : undefined;
    const script = new vm.Script(Module.wrap(source), { filename, cachedData });
    if (!cachedData || Math.random() < REFRESH_CHANCE) toSave.set(file, script);
    script.runInThisContext().call(this.exports, this.exports, Module.createRequire(filename), this, filename, BUILT);
  };
  process.on('exit', () => {
    for (const [file, script] of toSave) {
      fs.mkdirSync(CACHE, { recursive: true });
      fs.writeFileSync(`${file}.${process.pid}`, script.createCachedData());
      fs.renameSync(`${file}.${process.pid}`, file);
    }
  });
}

const { env } = process;
if (process.versions.electron) {
  // Agents and checks get the environment that the test has set.
  env.NODE_OPTIONS = env.NODE_OPTIONS.replace(PRELOAD, '');
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
  if (env.ELECTRON_RUN_AS_NODE) {
    // A test's host does not live long enough for optimised code to repay its compiling.
    require('node:v8').setFlagsFromString('--no-opt --no-maglev');
    useCodeCache();
  }
} else {
  env.NODE_OPTIONS = PRELOAD + (env.NODE_OPTIONS ?? '');
  useCodeCache();
}

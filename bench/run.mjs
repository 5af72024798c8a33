// Measures the built app. Usage: npm run bench -- [--json FILE] [--runs N] [NAME...]
import { writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { documents } from './documents.mjs';
import { describe, toJson } from './figures.mjs';
import { listItem, prdItem } from './items.mjs';
import { review, selection } from './large-views.mjs';
import { launch } from './launch.mjs';
import { load } from './load.mjs';
import { bigLog, commandLine, flood } from './output.mjs';
import { proofs } from './proofs/measure.mjs';
import { queue, queueInWindow } from './queue.mjs';
import { remote } from './remote.mjs';
import { proof, sandbox } from './safeguards.mjs';
import { spare, start, startList } from './start.mjs';
import { loop, turnaround } from './turnaround.mjs';

/**
 * @import { Figure } from './figures.mjs'
 * @import { Report } from './rig.mjs'
 */

const ALL = new Map(
  Object.entries({
    launch,
    start,
    'start-list': startList,
    turnaround,
    spare,
    loop,
    sandbox,
    proof,
    flood,
    load,
    log: bigLog,
    cli: commandLine,
    queue,
    'queue-window': queueInWindow,
    prd: prdItem,
    'task-list': listItem,
    selection,
    review,
    remote,
    documents,
    proofs,
  }),
);
const { values, positionals } = parseArgs({
  options: { json: { type: 'string' }, runs: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const runs = Number(values.runs);
if (!Number.isInteger(runs) || runs < 1)
  throw new Error(`--runs takes a whole number, 1 or more, not "${values.runs}".`);
const names = [...ALL.keys()];
const chosen = (positionals.length > 0 ? positionals : names).map((name) => {
  const benchmark = ALL.get(name);
  if (!benchmark) throw new Error(`There is no benchmark "${name}". Choose from: ${names.join(', ')}.`);
  return benchmark;
});

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}`;
/** @type {Figure[]} */
const figures = [];

/** @type {Report} */
function report(name, value, unit, target) {
  figures.push({ name, value, unit, target });
  console.log(describe(figures.slice(-1)));
}

console.log(machine);
for (let run = 0; run < runs; run++) for (const benchmark of chosen) await benchmark(report);
if (runs > 1) {
  console.log(`\nThe middle of ${runs} runs, and their spread:`);
  const perRun = figures.length / runs;
  for (let at = 0; at < perRun; at++) console.log(describe(figures.filter((_, index) => index % perRun === at)));
}
if (values.json) writeFileSync(values.json, `${JSON.stringify({ machine, figures: figures.map(toJson) }, null, 2)}\n`);

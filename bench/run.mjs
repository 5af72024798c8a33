// Measures the built app with its window open. Usage: npm run bench -- [--json FILE] [NAME...]
import { writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { launch } from './launch.mjs';
import { load } from './load.mjs';
import { bigLog, commandLine, flood } from './output.mjs';
import { loop, start } from './turnaround.mjs';

const ALL = { launch, start, loop, flood, load, log: bigLog, cli: commandLine };
const { values, positionals } = parseArgs({ options: { json: { type: 'string' } }, allowPositionals: true });
const unknown = positionals.find((name) => !(name in ALL));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(ALL).join(', ')}.`);

const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}`;
const figures = [];
const round = (number) => Number(number.toPrecision(3));

/** A target is a `ratio` to the floor, a margin `over` it, or else a plain `most`. */
function report(name, value, unit, { floor, ratio, over, most }) {
  const limit = most ?? (ratio ? floor * ratio : floor + over);
  const met = limit === undefined || Number.isNaN(limit) ? null : value <= limit;
  const against =
    floor === undefined
      ? ''
      : `floor ${round(floor)} ${unit}, ${over ? `+${round(value - floor)} ${unit}` : `${round(value / floor)}×`}`;
  const target =
    met === null
      ? ''
      : `target ≤ ${ratio ? `${ratio}×` : over ? `+${over} ${unit}` : `${most} ${unit}`}: ${met ? 'met' : 'MISSED'}`;
  figures.push({ name, value, unit, floor, limit, met });
  console.log(`${name.padEnd(52)}${`${round(value)} ${unit}`.padEnd(12)}${against.padEnd(32)}${target}`);
}

console.log(machine);
for (const name of positionals.length > 0 ? positionals : Object.keys(ALL)) await ALL[name](report);
if (values.json) writeFileSync(values.json, `${JSON.stringify({ machine, figures }, null, 2)}\n`);

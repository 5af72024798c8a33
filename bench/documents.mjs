// Has the app read files that are made to be slow, and times each request. The main process does nothing else meanwhile.
import { writeFileSync } from 'node:fs';
import { median, timed, withRig } from './rig.mjs';

const FILES = 2000;
const PIECES = [
  ...['- [ ] ', '- [x] 1.1 ', '- ', '1. ', '> ', '# ', '## Phase 1', '### Task 1: ', '## Completed\n', '---'],
  ...['\n', '\n', '\n\n', '\r', ' ', '  ', '\t', 'a', 'word ', '1.', '[P] ', '**Verify**: ', 'Verify: `', 'Status: '],
  ...[
    '*',
    '_',
    '`',
    '```',
    '[',
    ']',
    '](',
    '![',
    '<',
    '<!--',
    '<a ',
    '&',
    '\\',
    '|',
    '|-|-|\n',
    '<<EOF',
    'EOF',
    '\x1b[',
  ],
];
const JSON_PIECES = [
  '{"title":"a"},',
  '"a":1,',
  '{"tasks":[',
  ']}',
  '[',
  ']',
  ' ',
  '\n',
  '"',
  '\\',
  '/*',
  '//',
  '```',
  ',',
];

let seed = 20261229;
/** @param {number} below */
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;

/** @param {string[]} pieces */
const phrase = (pieces) => Array.from({ length: 1 + random(5) }, () => pieces[random(pieces.length)]).join('');

/** One phrase over and over, in lines of some length, up to just under the limits of size. */
function hostileFile(isJson = false) {
  const pieces = isJson ? JSON_PIECES : PIECES;
  const [unit, lineChars = 0] = [phrase(pieces), [0, 30, 1900, 900_000][random(4)]];
  const line = phrase(pieces) + unit.repeat(lineChars / unit.length) + (lineChars > 0 ? `${phrase(pieces)}\n` : '');
  const times = Math.min(990_000 / line.length, [1900, 29_000 / line.split('\n').length][random(2)] ?? 0);
  return (isJson ? '{"tasks":[{"title":"a"}' : phrase(pieces)) + line.repeat(times) + (isJson ? ']}' : '');
}

export const documents = withRig(1, async (rig, report) => {
  await rig.open({ agent: 'claude' });
  /** @type {(name: string, text: string) => Promise<number>} */
  const read = (name, text) => {
    writeFileSync(rig.at(name), text);
    return timed(() => Promise.allSettled([rig.call('import.inspect', { path: rig.at(name), project: rig.project })]));
  };
  /** @param {string} text */
  const typical = async (text) => {
    const times = [];
    for (let run = 0; run < 5; run++) times.push(await read('tasks.md', text));
    return median(times);
  };
  const most = { most: 500 };
  report('Refuse a plan of 20,000 boxes', await typical('- [ ] An item\n'.repeat(20_000)), 'ms', most);
  report('Read a list with 200 KB of blank lines', await typical(`- [ ] 1.1 A${'\n'.repeat(200_000)}B`), 'ms', most);

  const times = [];
  for (let file = 0; file < FILES; file++)
    times.push(await (file % 5 === 0 ? read('prd.json', hostileFile(true)) : read('tasks.md', hostileFile())));
  report(`The slowest of ${FILES} files made to be slow`, Math.max(...times), 'ms', most);
});

import type { Board } from './board';

export const CHECK = ['--check', 'npm test'];

export const aCase = (name: string, assertion: string) => `test('${name}', () => equal(${assertion}));\n`;

export const testFile = (...cases: string[]) =>
  `const { equal } = require('node:assert');\nconst { test } = require('node:test');\nconst sums = require('../sums.js');\n\n${cases.join('')}`;

export const ADDS = aCase('adds', 'sums.add(2, 3), 5');
export const ADD = 'exports.add = (a, b) => a + b;\n';
export const DOUBLE = `${ADD}exports.double = (a) => a * 2;\n`;

/** A small project on Node's own test runner. */
export function addSums(board: Board, code = ADD) {
  board.commit({
    'package.json': '{"scripts":{"test":"node --test"}}',
    '.gitignore': 'local/\nnode_modules/\n',
    'sums.js': code,
    'test/sums.test.js': testFile(ADDS),
  });
}

/** The builder writes the files of its iteration, or else the last that are listed, and claims to be done. */
export function writing(board: Board, ...iterations: Record<string, string>[]) {
  const behaviour = (a) => {
    for (const [file, text] of Object.entries(a.data[a.iteration - 1] ?? a.data.at(-1))) a.write(file, text);
    a.say(`The word of iteration ${a.iteration}.`);
    a.done();
  };
  board.agent(behaviour, iterations);
}

export const proofsOf = (task) => Object.fromEntries(task.evidence.proofs.map(({ kind, status }) => [kind, status]));

export const summaryOf = (task, wanted: string) => task.evidence.proofs.find(({ kind }) => kind === wanted).summary;

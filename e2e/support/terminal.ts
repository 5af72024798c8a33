import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import type { Board } from './board';

/** Runs a command of the board's in a real terminal, which answers what programs ask of one. */
export function inTerminal(board: Board, ...args: string[]) {
  const line = [...board.command, ...args].map((word) => `'${word}'`).join(' ');
  const child = spawn(
    'script',
    ['--quiet', '--return', '--command', `stty cols 110 rows 40; exec ${line}`, '/dev/null'],
    { cwd: board.repo, env: { ...board.env, TERM: 'xterm-256color' } },
  );
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    output += text;
    if (text.includes('\x1b[6n')) child.stdin.write('\x1b[1;1R');
    if (text.includes('\x1b[c')) child.stdin.write('\x1b[?62c');
  });
  return {
    /** With no blanks, since programs move the cursor in their place. */
    text: () => stripVTControlCharacters(output).replace(/\s+/g, ''),
    type: (keys: string) => void child.stdin.write(keys),
    exited: once(child, 'exit').then(([code]) => code),
  };
}

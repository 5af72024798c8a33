import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Board } from './board';

/** Gives the board's repository the submodule `vendor`, and returns the repository that it comes from. */
export function addSubmodule(board: Board) {
  const library = join(board.scratch, 'library');
  mkdirSync(library);
  board.write({ 'lib.txt': 'lib' }, library);
  board.gitIn(library, 'init', '--quiet');
  board.gitIn(library, 'add', '.');
  board.gitIn(library, 'commit', '--quiet', '-m', 'Lib');
  board.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library, 'vendor');
  board.git('commit', '--quiet', '-m', 'Add a submodule');
  return library;
}

/** Whether a file with exactly this content can be reached from a ref. */
export function isHeld(board: Board, content: string) {
  board.write({ content }, board.scratch);
  const blob = board.git('hash-object', '--no-filters', join(board.scratch, 'content'));
  return board.git('rev-list', '--objects', '--glob=refs/*').includes(blob);
}

/** All that a person would notice of their checkout. */
export const checkoutState = (board: Board) =>
  [board.git('status', '--porcelain=v2', '--branch'), board.git('diff'), board.git('ls-files', '--stage')].join('\n');

/** While the flag `slow` is raised, git hangs when it checks out a `*.slow` file. */
export function addSlowFilter(board: Board) {
  const [slow, hanging] = [board.flag('slow'), board.flag('hanging')];
  const wait = `if [ -f "${slow}" ]; then touch "${hanging}"; while [ -f "${slow}" ]; do sleep 0.05; done; fi`;
  board.git('config', 'filter.slow.smudge', `${wait}; cat`);
  board.commit({ '.gitattributes': '*.slow filter=slow\n' });
}

/** Gives a command, and kills the app once that has come to a file of the slow filter's. */
export async function crashDuring(board: Board, ...args: string[]) {
  await board.ok('status');
  board.lower('hanging');
  board.raise('slow');
  const command = board.run(args);
  await board.reached();
  await board.crash();
  await command;
  // If the filter were let go before the guardian has ended it, git would finish after all.
  await board.filtersEnded();
  board.lower('slow');
}

export const noticesOf = (task) => task.notices.map(({ message }) => message).join('\n');

/** The agent runs its task's spec as a shell command. */
export const shell = (a) => (a.sh(/^Run: (.*)$/m.exec(a.prompt)[1]), a.done());
export const running = async (board: Board, command: string) =>
  board.after('start', await board.add('A task', '--workflow', 'quick', '--spec', `Run: ${command}`));

export const threeItems = (a) => {
  if (a.step === 'plan') return a.plan('One', 'Two', 'Three');
  a.write('work.slow', `iteration ${a.iteration}`);
  a.work();
};

export async function conflicting(board: Board, ours: string, theirs: string) {
  board.commit({ 'text.txt': 'old\n', 'image.bin': Uint8Array.of(0, 1) });
  await board.project(shell, '--check', 'true');
  const task = await running(board, ours);
  board.shell(`${theirs}; git commit -qam Theirs`);
  return task;
}

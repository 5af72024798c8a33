import type { Board } from './board';

/** A builder that runs the `RUN:` line of its spec, or of a note. With conflicts before it, it runs the `RESOLVE:` line. */
export function obeying(a) {
  const last = (word: string) => [...a.prompt.matchAll(new RegExp(`${word}: (.*)`, 'g'))].at(-1)?.[1];
  if (a.step === 'review') return a.verdict('APPROVED');
  const conflicts = a.sh('git grep -l "^<<<<<<< " || true');
  a.sh(last(conflicts ? 'RESOLVE' : 'RUN') ?? 'true');
  a.done();
}

export const card = async (board: Board, title: string, spec: string, ...flags: string[]) =>
  (await board.ok('task', 'add', title, '--workflow=quick', '--spec', spec, ...flags)).id;

/** The files of a card's own work, which is what its branch adds to its stack. */
export async function ownFiles(board: Board, id: string) {
  const { branch } = await board.show(id);
  return board.git('diff', '--name-only', `refs/ralphboard/${id}/stack...${branch}`).split('\n');
}

/** Waits for each card in turn, since one that has come to rest may set the next going. */
export async function allAtRest(board: Board, ...ids: string[]) {
  const tasks = [];
  for (const id of ids) tasks.push(await board.wait(id));
  return tasks;
}

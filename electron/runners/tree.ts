import { setTimeout as delay } from 'node:timers/promises';
import { platform } from './platforms/current';
import type { ProcessInfo } from './platforms/types';

const TERM_GRACE_MS = 1500;
const KILL_PATIENCE_MS = 30_000;

/** What proves that a process belongs to a run: the run's marker in its environment, or descent from its root. */
export interface Tree {
  id: string;
  taskId?: string | undefined;
  root?: { pid: number; birth: string };
}

export const TREE_VARIABLE = 'RALPHBOARD_TREE';

export class Survivors extends Error {
  constructor(
    readonly tree: Tree,
    members: ProcessInfo[],
  ) {
    super(
      `These processes could not be ended: ${members.map(({ pid }) => pid).join(', ')}. The task waits until they have gone.`,
    );
  }
}

const identity = ({ pid, birth }: { pid: number; birth: string }): string => `${pid}@${birth}`;

/** The processes that are marked or known to belong, and all that descend from them. A reused pid has another birth. */
export function membersOf(table: ProcessInfo[], known: Set<string>): ProcessInfo[] {
  const members = new Set(table.filter((info) => info.marked || known.has(identity(info))));
  for (const member of members) {
    for (const info of table) if (info.parent === member.pid) members.add(info);
  }
  return [...members];
}

/** Signals the program that the wrapper has started, itself or through so many launchers. */
export async function signalProgram(tree: Tree, signal: NodeJS.Signals, launchers = 0): Promise<void> {
  const table = await platform.processes(`${TREE_VARIABLE}=${tree.id}`);
  let generation = table.filter((info) => tree.root && identity(info) === identity(tree.root));
  for (let depth = 0; depth <= launchers; depth++) {
    const parents = generation.map(({ pid }) => pid);
    generation = table.filter(({ parent }) => parents.includes(parent));
  }
  for (const { pid } of generation) platform.signal(pid, signal);
}

/**
 * Ends every process of the tree, politely at first, and returns once none is left.
 * A root that `isWaiting` has run its program and will start nothing more.
 */
export async function endTree(tree: Tree, { isWaiting = false, patienceMs = KILL_PATIENCE_MS } = {}): Promise<void> {
  const { root } = tree;
  if (isWaiting && root && platform.isChildless(root.pid) && (await platform.birthOf(root.pid)) === root.birth) {
    return platform.signal(root.pid, 'SIGKILL');
  }
  const known = new Set(root ? [identity(root)] : []);
  const warned = new Set<string>();
  const began = performance.now();
  // What has outlived being killed is looked for less often.
  const pauseLimit = (): number => (performance.now() - began > 2 * TERM_GRACE_MS ? 1000 : 100);
  for (let pause = 5; ; pause = Math.min(pauseLimit(), pause * 2)) {
    const table = await platform.processes(`${TREE_VARIABLE}=${tree.id}`);
    const members = membersOf(table, known).filter(({ pid }) => pid !== process.pid);
    if (members.length === 0) return;
    const waited = performance.now() - began;
    if (waited > patienceMs) throw new Survivors(tree, members);

    // The root goes last, so that what is orphaned meanwhile can still be traced to it.
    const others = members.filter(({ pid }) => pid !== root?.pid);
    for (const member of others.length > 0 ? others : members) {
      const key = identity(member);
      if (others.length === 0 || waited > TERM_GRACE_MS) platform.signal(member.pid, 'SIGKILL');
      else if (!warned.has(key)) platform.signal(member.pid, 'SIGTERM');
      known.add(key);
      warned.add(key);
    }
    await delay(pause);
  }
}

/** The same, but it returns whether the tree has gone. */
export function tryToEndTree(tree: Tree, patienceMs?: number): Promise<boolean> {
  return endTree(tree, { patienceMs }).then(
    () => true,
    (error: unknown) => (error instanceof Survivors ? false : Promise.reject(error)),
  );
}

export const isTreeAlive = async ({ id }: Tree): Promise<boolean> =>
  (await platform.processes(`${TREE_VARIABLE}=${id}`)).some(({ marked }) => marked);

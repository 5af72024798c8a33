// bubblewrap is used directly. The libraries around it leave placeholder files in the worktree, cannot show one folder
// in the place of another, and block every Unix socket, which tools such as tsx need among their own processes.
import { sep } from 'node:path';

/** What a sandbox has at a path. The deepest mount counts, and all that none covers can be read but not written. */
export type Mount = { path: string } & (
  | { kind: 'read' | 'write'; /** What stands in its place. */ from?: string }
  | { kind: 'link'; to: string }
  | { kind: 'empty' }
);

const ISOLATION = [
  // It has its own network, and its own list of processes, which all end with it.
  ...['--unshare-user', '--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
  ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
];

const depthOf = ({ path }: Mount): number => path.split(sep).length;

function argsOf(mount: Mount): string[] {
  if (mount.kind === 'empty') return ['--tmpfs', mount.path];
  if (mount.kind === 'link') return ['--symlink', mount.to, mount.path];
  return [mount.kind === 'write' ? '--bind-try' : '--ro-bind-try', mount.from ?? mount.path, mount.path];
}

/** Of several mounts at one path, the last counts. */
export function bubblewrapArgs(given: Mount[]): string[] {
  const mounts = [...new Map(given.map((mount) => [mount.path, mount])).values()].sort(
    (a, b) => depthOf(a) - depthOf(b),
  );
  // An empty folder is sealed last, since the mounts inside it need their places made.
  const seals = mounts.flatMap(({ kind, path }) => (kind === 'empty' ? ['--remount-ro', path] : []));
  return [...ISOLATION, ...mounts.flatMap(argsOf), ...seals];
}
